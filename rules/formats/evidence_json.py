"""The JSON of the evidence that a photo's doubts are worked out from."""

from collections.abc import Callable
from typing import TypeVar

from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour, Point
from winkeye.rules.evidence import SORTS, Candidate, Evidence, HidingPlace, InPot, Pair, Relation
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.shapes import Json
from winkeye.rules.position import FULL_SET, State

T = TypeVar("T")

FORMAT = 1
# Several times what four photos and an evening of edits give, and few enough to weigh at once.
MOST_CANDIDATES, MOST_PAIRS, MOST_PLACES = 200, 1000, 1000


def evidence_to_json(evidence: Evidence) -> Json:
    def plain(item: object) -> Json:
        members = ((name, each) for name, each in vars(item).items() if each is not None)
        return {name: list(each) if isinstance(each, tuple) else each for name, each in members}

    lists = {name: list(map(plain, getattr(evidence, name))) for name in ("candidates", "pairs", "places", "pot")}
    return {"format": FORMAT, **lists, "unseen_free": list(evidence.unseen_free)}


def read_evidence(field: Field) -> Evidence:
    if (written := field["format"].whole_number()) > FORMAT:
        field.refuse(f"in format {written}, from a newer winkeye. Upgrade winkeye to read it.")
    candidates = _list(field["candidates"], _candidate, MOST_CANDIDATES)

    def number(given: Field) -> int:
        return each if (each := given.whole_number()) < len(candidates) else given.expected("a candidate's number")

    def pair(given: Field) -> Pair:
        chances = _weights(given["chances"], len(Relation), needs_one=True)
        measures = given["overlap_mm"].number(), given["error_mm"].number()
        return Pair(number(given["first"]), number(given["second"]), chances, *measures)

    def place(given: Field) -> HidingPlace:
        weights, neighbours = _weights(given["weights"], len(SORTS)), (given["under"], given["on"])
        under, on = (each.optional(number) for each in neighbours)
        return HidingPlace(given["state"].choice(State), weights, under, on, given["is_blind"].boolean())

    return Evidence(
        candidates,
        _list(field["pairs"], pair, MOST_PAIRS),
        _list(field["places"], place, MOST_PLACES),
        _exactly(field["pot"], _in_pot, len(Colour)),
        _exactly(field["unseen_free"], lambda each: each.optional(Field.whole_number), len(Colour)),
    )


def _candidate(field: Field) -> Candidate:
    if (wink := field["wink"].optional(Field.word)) and wink not in FULL_SET:
        field["wink"].expected("a wink's id")
    return Candidate(
        _weights(field["weights"], len(SORTS)),
        field["mm"].optional(_point),
        field["pixel"].optional(_point),
        field["unplayed"].number(),
        wink,
        field["aside"].optional(lambda each: each.choice(State)),
        field["is_covered"].optional(Field.boolean),
    )


def _in_pot(field: Field) -> InPot:
    chances = _weights(field["chances"], WINKS_PER_COLOUR + 1, needs_one=True)
    return InPot(chances, field["pixel"].optional(_point), field["area_mm2"].number())


def _weights(field: Field, count: int, needs_one: bool = False) -> tuple[float, ...]:
    weights = _exactly(field, Field.number, count)
    if min(weights) < 0 or (needs_one and not any(weights)):
        field.expected("weights of 0 or more, and not all 0")
    return weights


def _point(field: Field) -> Point:
    x, y = _exactly(field, Field.number, 2)
    return x, y


def _exactly(field: Field, read: Callable[[Field], T], count: int) -> tuple[T, ...]:
    return items if len(items := _list(field, read, count)) == count else field.expected(f"a list of {count}")


def _list(field: Field, read: Callable[[Field], T], most: int) -> tuple[T, ...]:
    items = list(field.items())
    return tuple(map(read, items)) if len(items) <= most else field.expected(f"a list of no more than {most}")
