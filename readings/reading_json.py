"""The JSON of a reading and its doubts."""

from typing import Annotated

from typing_extensions import TypedDict

from winkeye.readings.reading import Reading
from winkeye.rules.formats.doubt_json import QuestionJson, doubts_to_json, read_doubts
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.position_json import (
    CountsJson,
    PositionJson,
    counts_to_json,
    position_to_json,
    read_position,
)
from winkeye.rules.formats.shapes import ColourName, Of
from winkeye.rules.scoring import position_points, tiddlies


class DoubtJson(QuestionJson):
    changes_score: bool


class UncertaintyJson(TypedDict):
    tiddly_range: dict[ColourName, Annotated[list[int], Of(tuple[int, int])]]
    certain: bool
    score_certain: bool
    doubts: list[DoubtJson]


class SavedReadingJson(UncertaintyJson, CountsJson, PositionJson):
    source: str | None
    whole_mat: bool


def reading_to_json(reading: Reading, source: str | None = None) -> SavedReadingJson:
    """What `winkeye score --json` prints.

    >>> reading = winkeye.reading_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> winkeye.reading_to_json(reading)["score"]["text"]
    '5–2'
    """
    position = reading.position
    return {
        "source": source,
        **position_to_json(position),
        **counts_to_json(tiddlies(position), position_points(position)),
        "whole_mat": reading.whole_mat,
        **uncertainty_to_json(reading),
    }


def uncertainty_to_json(reading: Reading) -> UncertaintyJson:
    """The part of a reading that a live table's state carries too."""
    return {
        "tiddly_range": {colour.value: list(span) for colour, span in reading.tiddly_range.items()},
        "certain": reading.certain,
        "score_certain": reading.score_certain,
        "doubts": [
            {**data, "changes_score": reading.changes_counts(doubt)}
            for data, doubt in zip(doubts_to_json(reading.doubts), reading.doubts, strict=True)
        ],
    }


def reading_from_json(data: object, any_set: bool = False) -> Reading:
    """A position, with the doubts it was saved with: saving a reading must not make it certain.

    >>> winkeye.reading_from_json({"winks": [{"id": "blue-1", "state": "potted"}]}).tiddlies["blue"]
    3
    """
    field = Field(data, "bad_position", "The position")
    position = read_position(field, any_set)
    whole_mat = field["whole_mat"].optional(Field.boolean)
    return Reading(position, read_doubts(field["doubts"], position, any_set), whole_mat is not False).in_order()
