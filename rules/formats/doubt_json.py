"""The JSON of doubts."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, NotRequired

from typing_extensions import TypedDict

from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.evidence import NO_WINK, Evidence, Relation, Topic
from winkeye.rules.formats.evidence_json import evidence_to_json, read_evidence
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.position_json import PositionJson, position_to_json, read_wink
from winkeye.rules.formats.shapes import About, Json, Of
from winkeye.rules.position import Position, Squop

# Several times what the worst picture gives, and few enough to rank at once.
MOST_DOUBTS = 100
MOST_ANSWERS = 600

_KINDS = {kind.value: kind for kind in DoubtKind}


class AnswerJson(PositionJson):
    label: str
    likelihood: float
    apart: list[Annotated[list[str], Of(tuple[str, str])]]
    none: NotRequired[Annotated[bool, About("True for a last answer that leaves the choice's winks in doubt.")]]
    then: NotRequired[Annotated[list["ChoiceJson"], About("What is asked next, if this answer is given.")]]
    value: NotRequired[Annotated[int, About("For winkeye's own use.")]]


class ChoiceJson(TypedDict):
    label: str
    answers: Annotated[list[AnswerJson], About("The first is the best guess.")]
    about: NotRequired[Annotated[Json, About("For winkeye's own use.")]]


class QuestionJson(TypedDict):
    kind: Annotated[str, About(f"One of {', '.join(DoubtKind)}, unless another program gave it.")]
    winks: list[str]
    message: str
    choices: list[ChoiceJson]
    changes_points: NotRequired[Annotated[bool, About("False if it can change a count but not the score.")]]
    is_repeat: NotRequired[Annotated[bool, About("True if it was raised at an earlier shot.")]]
    evidence: NotRequired[Annotated[Json, About("What a photo's doubts come from. Pass it on unchanged.")]]


def doubts_to_json(doubts: Sequence[Doubt]) -> list[QuestionJson]:
    """A photo's doubts share their evidence, which is written with the first."""
    listed = list(map(_doubt_to_json, doubts))
    for data, evidence in [(d, doubt.evidence) for d, doubt in zip(listed, doubts, strict=True) if doubt.evidence][:1]:
        data["evidence"] = evidence_to_json(evidence)
    return listed


def _doubt_to_json(doubt: Doubt) -> QuestionJson:
    data: QuestionJson = {
        "kind": str(doubt.kind),
        "winks": list(doubt.winks),
        "message": doubt.message,
        "choices": list(map(_choice_to_json, doubt.choices)),
    }
    if doubt.is_repeat:
        data["is_repeat"] = True
    return data if doubt.changes_points else {**data, "changes_points": False}


def _choice_to_json(choice: Choice) -> ChoiceJson:
    data: ChoiceJson = {"label": choice.label, "answers": list(map(_answer_to_json, choice.answers))}
    return {**data, "about": {"topic": choice.about[0].value, "number": choice.about[1]}} if choice.about else data


def _answer_to_json(answer: Answer) -> AnswerJson:
    stated = position_to_json(Position(answer.winks, answer.squops))
    data: AnswerJson = {
        "label": answer.label,
        "likelihood": round(answer.likelihood, 3),
        "winks": stated["winks"],
        "squops": stated["squops"],
        "apart": [list(pair) for pair in answer.apart],
    }
    if answer.value is not None:
        data["value"] = answer.value
    if answer.then:
        data["then"] = list(map(_choice_to_json, answer.then))
    return {**data, "none": True} if answer.none else data


def read_doubts(field: Field, position: Position, any_set: bool = False) -> tuple[Doubt, ...]:
    items = list(field.optional(Field.items) or ())
    ids = {wink.id for wink in position.winks}
    evidence = next((read_evidence(item["evidence"]) for item in items if item["evidence"].value), None)
    doubts = tuple(_read_doubt(item, ids, any_set, evidence) for item in items[: MOST_DOUBTS + 1])
    if len(doubts) > MOST_DOUBTS or sum(1 for doubt in doubts for _ in doubt.answers) > MOST_ANSWERS:
        field.refuse(f"more than {MOST_DOUBTS} doubts or {MOST_ANSWERS} answers. Settle or remove some.")
    return doubts


def _read_choices(field: Field, ids: Collection[str], any_set: bool, may_lead_on: bool) -> tuple[Choice, ...]:
    choices = tuple(
        Choice(
            tuple(_read_answer(answer, ids, any_set, may_lead_on) for answer in choice["answers"].items()),
            choice["label"].optional(Field.text) or "",
            choice["about"].optional(lambda about: (about["topic"].choice(Topic), about["number"].whole_number())),
        )
        for choice in field.optional(Field.items) or ()
    )
    if not all(choice.answers for choice in choices):
        field.refuse("a choice has no answers. Give it some, or remove it.")
    return choices


def _read_doubt(field: Field, ids: Collection[str], any_set: bool, evidence: Evidence | None) -> Doubt:
    choices = _read_choices(field["choices"], ids, any_set, may_lead_on=True)
    winks = tuple(_read_id(item, ids) for item in field["winks"].optional(Field.items) or ())
    kind = field["kind"].text()
    flags = field["is_repeat"].value is True, field["changes_points"].value is not False
    doubt = Doubt(_KINDS.get(kind, kind), winks, field["message"].text(), choices, *flags)
    if not (evidence and any(choice.about for choice in choices)):
        return doubt
    if not all(_is_about(choice, evidence) for choice in choices):
        field["choices"].refuse("these don't fit the evidence that came with them. Read the photo again.")
    return replace(doubt, evidence=evidence)


def _is_about(choice: Choice, evidence: Evidence) -> bool:
    if choice.about is None:
        return False
    counts, discs = (len(Colour), WINKS_PER_COLOUR + 1), len(evidence.candidates)
    sizes = {Topic.POT: counts, Topic.UNSEEN: counts, Topic.PAIR: (len(evidence.pairs), len(Relation))}
    numbers, values = sizes.get(choice.about[0], (discs, NO_WINK + 1 if choice.about[0] is Topic.DISC else 2))
    return choice.about[1] < numbers and all(each.none or each.value in range(values) for each in choice.answers)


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
        value=field["value"].optional(Field.whole_number),
    )


def _read_id(field: Field, ids: Collection[str]) -> str:
    if field.word() not in ids:
        field.expected("the id of a wink that is listed in winks")
    return field.word()
