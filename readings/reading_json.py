"""The JSON of a reading and its doubts."""

from collections.abc import Collection

from winkeye.readings.doubts import Answer, Choice, Doubt
from winkeye.readings.reading import Reading
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.position_json import Json, counts_to_json, position_to_json, read_position, read_wink
from winkeye.rules.position import Position, Squop
from winkeye.rules.scoring import position_points, tiddlies

# Several times what the worst picture gives, and few enough to rank at once.
MOST_DOUBTS = 100
MOST_ANSWERS = 600


def reading_to_json(reading: Reading, source: str | None = None) -> Json:
    position = reading.position
    return {
        "source": source,
        **position_to_json(position),
        **counts_to_json(tiddlies(position), position_points(position)),
        "whole_mat": reading.whole_mat,
        **uncertainty_to_json(reading),
    }


def uncertainty_to_json(reading: Reading) -> Json:
    """The part of a reading that a live table's state carries too."""
    return {
        "tiddly_range": {colour.value: list(span) for colour, span in reading.tiddly_range.items()},
        "certain": reading.certain,
        "score_certain": reading.score_certain,
        "doubts": [doubt_to_json(doubt) | {"changes_score": reading.changes_counts(doubt)} for doubt in reading.doubts],
    }


def doubt_to_json(doubt: Doubt) -> Json:
    return {
        "kind": doubt.kind,
        "winks": list(doubt.winks),
        "message": doubt.message,
        "choices": [
            {"label": choice.label, "answers": [_answer_to_json(answer) for answer in choice.answers]}
            for choice in doubt.choices
        ],
    }


def _answer_to_json(answer: Answer) -> Json:
    return {
        "label": answer.label,
        "likelihood": round(answer.likelihood, 3),
        **position_to_json(Position(answer.winks, answer.squops)),
        "apart": [list(pair) for pair in answer.apart],
    }


def reading_from_json(data: object, any_set: bool = False) -> Reading:
    """A position, with the doubts it was saved with: saving a reading must not make it certain."""
    field = Field(data, "bad_position", "The position")
    position = read_position(field, any_set)
    whole_mat = field["whole_mat"].optional(Field.boolean)
    return Reading(position, read_doubts(field["doubts"], position, any_set), whole_mat is not False).in_order()


def read_doubts(field: Field, position: Position, any_set: bool = False) -> tuple[Doubt, ...]:
    items = list(field.optional(Field.items) or ())
    ids = {wink.id for wink in position.winks}
    doubts = tuple(_read_doubt(item, ids, any_set) for item in items[: MOST_DOUBTS + 1])
    if len(doubts) > MOST_DOUBTS or sum(1 for doubt in doubts for _ in doubt.answers) > MOST_ANSWERS:
        field.refuse(f"more than {MOST_DOUBTS} doubts or {MOST_ANSWERS} answers. Settle or remove some.")
    return doubts


def _read_doubt(field: Field, ids: Collection[str], any_set: bool) -> Doubt:
    choices = tuple(
        Choice(
            tuple(_read_answer(answer, ids, any_set) for answer in choice["answers"].items()),
            choice["label"].optional(Field.text) or "",
        )
        for choice in field["choices"].optional(Field.items) or ()
    )
    if not all(choice.answers for choice in choices):
        field["choices"].refuse("a choice has no answers. Give it some, or remove it.")
    winks = tuple(_read_id(item, ids) for item in field["winks"].optional(Field.items) or ())
    return Doubt(field["kind"].text(), winks, field["message"].text(), choices)


def _read_answer(field: Field, ids: Collection[str], any_set: bool) -> Answer:
    apart = [[_read_id(end, ids) for end in pair.items()] for pair in field["apart"].items()]
    if any(len(pair) != 2 for pair in apart):
        field["apart"].expected("pairs of winks' ids")
    return Answer(
        field["label"].text(),
        tuple(read_wink(item, any_set) for item in field["winks"].items()),
        tuple(
            Squop(_read_id(item["over"], ids), _read_id(item["under"], ids), item["overlap_mm"].optional(Field.number))
            for item in field["squops"].items()
        ),
        tuple((one, other) for one, other in apart),
        field["likelihood"].number(),
    )


def _read_id(field: Field, ids: Collection[str]) -> str:
    if field.word() not in ids:
        field.expected("the id of a wink that is listed in winks")
    return field.word()
