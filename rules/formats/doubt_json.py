"""The JSON of doubts."""

from collections.abc import Collection
from typing import Annotated, NotRequired

from typing_extensions import TypedDict

from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.position_json import PositionJson, position_to_json, read_wink
from winkeye.rules.formats.shapes import About, Of
from winkeye.rules.position import Position, Squop

# Several times what the worst picture gives, and few enough to rank at once.
MOST_DOUBTS = 100
MOST_ANSWERS = 600

_KINDS = {kind.value: kind for kind in DoubtKind}


class AnswerJson(PositionJson):
    label: str
    likelihood: float
    apart: list[Annotated[list[str], Of(tuple[str, str])]]
    none: NotRequired[Annotated[bool, About("True for a last answer that leaves the choice's winks unseen.")]]
    then: NotRequired[Annotated[list["ChoiceJson"], About("What is asked next, if this answer is given.")]]


class ChoiceJson(TypedDict):
    label: str
    answers: Annotated[list[AnswerJson], About("The first is the best guess.")]


class QuestionJson(TypedDict):
    kind: Annotated[str, About(f"One of {', '.join(DoubtKind)}, unless another program gave it.")]
    winks: list[str]
    message: str
    choices: list[ChoiceJson]


def doubt_to_json(doubt: Doubt) -> QuestionJson:
    return {
        "kind": str(doubt.kind),
        "winks": list(doubt.winks),
        "message": doubt.message,
        "choices": list(map(_choice_to_json, doubt.choices)),
    }


def _choice_to_json(choice: Choice) -> ChoiceJson:
    return {"label": choice.label, "answers": list(map(_answer_to_json, choice.answers))}


def _answer_to_json(answer: Answer) -> AnswerJson:
    stated = position_to_json(Position(answer.winks, answer.squops))
    data: AnswerJson = {
        "label": answer.label,
        "likelihood": round(answer.likelihood, 3),
        "winks": stated["winks"],
        "squops": stated["squops"],
        "apart": [list(pair) for pair in answer.apart],
    }
    if answer.then:
        data["then"] = list(map(_choice_to_json, answer.then))
    return {**data, "none": True} if answer.none else data


def read_doubts(field: Field, position: Position, any_set: bool = False) -> tuple[Doubt, ...]:
    items = list(field.optional(Field.items) or ())
    ids = {wink.id for wink in position.winks}
    doubts = tuple(_read_doubt(item, ids, any_set) for item in items[: MOST_DOUBTS + 1])
    if len(doubts) > MOST_DOUBTS or sum(1 for doubt in doubts for _ in doubt.answers) > MOST_ANSWERS:
        field.refuse(f"more than {MOST_DOUBTS} doubts or {MOST_ANSWERS} answers. Settle or remove some.")
    return doubts


def _read_choices(field: Field, ids: Collection[str], any_set: bool, may_lead_on: bool) -> tuple[Choice, ...]:
    choices = tuple(
        Choice(
            tuple(_read_answer(answer, ids, any_set, may_lead_on) for answer in choice["answers"].items()),
            choice["label"].optional(Field.text) or "",
        )
        for choice in field.optional(Field.items) or ()
    )
    if not all(choice.answers for choice in choices):
        field.refuse("a choice has no answers. Give it some, or remove it.")
    return choices


def _read_doubt(field: Field, ids: Collection[str], any_set: bool) -> Doubt:
    choices = _read_choices(field["choices"], ids, any_set, may_lead_on=True)
    winks = tuple(_read_id(item, ids) for item in field["winks"].optional(Field.items) or ())
    kind = field["kind"].text()
    return Doubt(_KINDS.get(kind, kind), winks, field["message"].text(), choices)


def _read_answer(field: Field, ids: Collection[str], any_set: bool, may_lead_on: bool) -> Answer:
    if field["none"].value is True:
        return Answer(field["label"].text(), likelihood=field["likelihood"].optional(Field.number) or 0.0, none=True)
    apart = [[_read_id(end, ids) for end in pair.items()] for pair in field["apart"].items()]
    if any(len(pair) != 2 for pair in apart):
        field["apart"].expected("pairs of winks' ids")
    if field["then"].value and not may_lead_on:
        field["then"].refuse("an answer that follows another can't lead to a third. Make that a doubt of its own.")
    return Answer(
        field["label"].text(),
        tuple(read_wink(item, any_set) for item in field["winks"].items()),
        tuple(
            Squop(_read_id(item["over"], ids), _read_id(item["under"], ids), item["overlap_mm"].optional(Field.number))
            for item in field["squops"].items()
        ),
        tuple((one, other) for one, other in apart),
        field["likelihood"].number(),
        then=_read_choices(field["then"], ids, any_set, may_lead_on=False),
    )


def _read_id(field: Field, ids: Collection[str]) -> str:
    if field.word() not in ids:
        field.expected("the id of a wink that is listed in winks")
    return field.word()
