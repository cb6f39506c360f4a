"""A result from what a person knows: the score, four counts of tiddlies, or the order of finishing."""

from typing import Annotated

from typing_extensions import TypedDict

from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import read_places, read_score
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.position_json import GivenPositionJson, ResultJson, read_position, result_to_json
from winkeye.rules.formats.shapes import About
from winkeye.rules.position import OPENING_POSITION, State
from winkeye.rules.pot_out import a_side_has_finished, check_order, pot_out_points, pot_out_score
from winkeye.rules.scoring import TIDDLIES_FOR, Score, points_on_tiddlies, score_of

MOST_TIDDLIES = (WINKS_PER_COLOUR - 1) * TIDDLIES_FOR[State.POTTED] + TIDDLIES_FOR[State.FREE]


class GivenResultJson(TypedDict, total=False):
    """One of `score`, `tiddlies` and `finishing_order`."""

    score: str
    tiddlies: dict[Colour, int]
    finishing_order: list[Colour | list[Colour]]
    position: Annotated[GivenPositionJson, About("With an order. It ranks the colours that hadn't finished.")]


class WorkedResultJson(ResultJson):
    usual: Annotated[bool, About("False for a result that needs a shared or unfinished pot-out, or can't happen.")]
    rests_on_position: bool


def worked_out(data: object) -> WorkedResultJson:
    field, rests_on_position = Field(data, "bad_result", "The result"), False
    if field["tiddlies"].value is not None:
        score = _on_tiddlies(field["tiddlies"])
    elif field["finishing_order"].value is not None:
        position = (field["position"].optional(read_position) or OPENING_POSITION).completed()
        order = read_places(field["finishing_order"])
        check_order(order, position)
        if not order or len(position.potted_out.difference(*order)) > 1:
            raise WinkeyeError("bad_order", "Say which colour potted out first, and which followed it.")
        order += (rest,) if (rest := position.potted_out.difference(*order)) else ()
        score, rests_on_position = pot_out_score(order, pot_out_points(order, position)), not a_side_has_finished(order)
    else:
        score = read_score(field["score"])
    return {**result_to_json(score), "usual": score.is_usual, "rests_on_position": rests_on_position}


def _on_tiddlies(field: Field) -> Score:
    counts = {colour: field[colour].whole_number() for colour in Colour}
    if max(counts.values()) > MOST_TIDDLIES:
        raise WinkeyeError(
            "bad_tiddlies",
            f"No colour has more than {MOST_TIDDLIES} tiddlies unless it potted out. "
            "Check the counts, or choose the result of the pot-out.",
        )
    return score_of(points_on_tiddlies(counts))
