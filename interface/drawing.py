"""Drawing from Python."""

from winkeye.readings.diagrams import reading_diagram
from winkeye.readings.reading import Reading
from winkeye.rules.diagrams.diagram import Crop
from winkeye.rules.diagrams.ink import Style
from winkeye.rules.equipment import TOURNAMENT_MAT
from winkeye.rules.formats.fields import Field
from winkeye.rules.position import Position


def draw_position(
    position: Position | Reading, crop: str = "play", style: str = "colour", *, mat: str | None = None
) -> str:
    """A diagram 8 cm wide, as SVG text. A reading's doubts are marked.

    `crop` is "play" or "mat", `style` is "colour" or "print", and `mat` is a size such as "150x90cm".

    >>> position = winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> "Blue: 3 tiddlies" in winkeye.draw_position(position, style="print")
    True
    """
    size = TOURNAMENT_MAT
    if mat:
        from winkeye.recorder.mat_size import parse_mat

        size = parse_mat(mat)
    options = Field({"crop": crop, "style": style}, "bad_options", "The diagram")
    reading = position if isinstance(position, Reading) else Reading(position)
    return reading_diagram(reading, size, options["crop"].choice(Crop), options["style"].choice(Style))
