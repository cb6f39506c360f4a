"""The JSON of a position and of its counts."""

from collections.abc import Mapping
from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict

from winkeye.rules.equipment import Colour, Point, Size
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.shapes import About, ColourName, Of, PointJson, SizeName, StateName
from winkeye.rules.position import FULL_SET, Position, Squop, State, Wink
from winkeye.rules.scoring import Points, Score, score_of
from winkeye.rules.words.notation import score_text

WinkId = Annotated[str, Of(Literal[tuple(FULL_SET)])]


class WinkJson(TypedDict):
    id: str
    colour: ColourName
    size: SizeName
    state: StateName
    seen: Annotated[bool, About("False for a wink that was deduced.")]
    mm: Annotated[PointJson | None, About("From the centre of the pot's base, with x along the mat.")]
    pixel: Annotated[PointJson | None, About("Column and row in the upright picture.")]


class SquopJson(TypedDict):
    over: str
    under: str
    overlap_mm: NotRequired[float | None]


class PositionJson(TypedDict):
    winks: list[WinkJson]
    squops: list[SquopJson]


class GivenWinkJson(TypedDict):
    id: WinkId
    state: StateName
    mm: NotRequired[PointJson | None]


class GivenPositionJson(TypedDict):
    """A saved reading will do, and keeps its doubts."""

    winks: list[GivenWinkJson]
    squops: NotRequired[list[SquopJson]]


class ScoreJson(TypedDict):
    blue_red: Annotated[str, About('An exact fraction, such as "7/3".')]
    green_yellow: str
    text: str


class ResultJson(ScoreJson):
    pot_out: bool


class CountsJson(TypedDict):
    tiddlies: dict[ColourName, int]
    points: dict[ColourName, str] | None
    score: ScoreJson | None


def wink_to_json(wink: Wink) -> WinkJson:
    return {
        "id": wink.id,
        "colour": wink.colour.value,
        "size": wink.size.value,
        "state": wink.state.value,
        "seen": wink.seen,
        "mm": _point_to_json(wink.mm),
        "pixel": _point_to_json(wink.pixel),
    }


def position_to_json(position: Position) -> PositionJson:
    """What `position_from_json` reads.

    >>> position = winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> winkeye.position_to_json(position)["winks"][0]["size"]
    'large'
    """
    return {
        "winks": [wink_to_json(wink) for wink in position.winks],
        "squops": [_squop_to_json(squop) for squop in position.squops],
    }


def score_to_json(score: Score) -> ScoreJson:
    return {"blue_red": str(score.blue_red), "green_yellow": str(score.green_yellow), "text": score_text(score)}


def result_to_json(score: Score) -> ResultJson:
    return {**score_to_json(score), "pot_out": score.pot_out}


def counts_to_json(tiddlies: Mapping[Colour, int], points: Points | None, score: Score | None = None) -> CountsJson:
    """`score` is for a result that isn't just the sum of the points, as after a pot-out."""
    if score is None and points is not None:
        score = score_of(points)
    return {
        "tiddlies": {colour.value: tiddlies[colour] for colour in Colour},
        "points": None if points is None else {colour.value: str(points[colour]) for colour in Colour},
        "score": None if score is None else score_to_json(score),
    }


def position_from_json(data: object, any_set: bool = False) -> Position:
    """Unknown fields are ignored, so a saved reading is a position. With `any_set`, ids need only be unique.

    >>> len(winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]}).winks)
    1
    """
    return read_position(Field(data, "bad_position", "The position"), any_set)


def read_position(field: Field, any_set: bool = False) -> Position:
    winks: dict[str, Wink] = {}
    for item in field["winks"].items():
        wink = read_wink(item, any_set)
        if wink.id in winks:
            item["id"].refuse(f"{wink.id} is listed twice. List each wink once.")
        winks[wink.id] = wink

    squops: dict[tuple[str, str], Squop] = {}
    for item in field["squops"].optional(Field.items) or ():
        over, under = (_read_wink_in_play(item[end], winks) for end in ("over", "under"))
        if over == under:
            item.refuse(f"{over} can't squop itself. Name two different winks.")
        if (under, over) in squops:
            item.refuse(f"{over} and {under} are each over the other. Keep one of the two squops.")
        squops[over, under] = Squop(over, under, item["overlap_mm"].optional(Field.number))

    covered = {under: over for over, under in squops}
    for item, wink in zip(field["winks"].items(), winks.values(), strict=True):
        if wink.state is State.FREE and wink.id in covered:
            item["state"].refuse(
                f"{wink.id} is free, but {covered[wink.id]} is over it. Make it squopped, or remove that squop."
            )
        if wink.state is State.SQUOPPED and wink.id not in covered:
            item["state"].refuse(f"{wink.id} is squopped, but no wink is over it. Add the squop, or make it free.")
    return Position(tuple(winks.values()), tuple(squops.values()))


def read_wink_id(field: Field) -> str:
    if not isinstance(field.value, str) or (wink_id := field.word()) not in FULL_SET:
        field.expected('a wink\'s id: its colour, then 1 or 2 if large and 3 to 6 if small, as in "blue-1"')
    return wink_id


def read_wink(field: Field, any_set: bool) -> Wink:
    wink_id = field["id"].word() if any_set else read_wink_id(field["id"])
    standard = FULL_SET.get(wink_id)
    told = field.members()
    colour = (
        standard.colour
        if standard and told.get("colour") in (None, standard.colour)
        else field["colour"].choice(Colour)
    )
    size = standard.size if standard and told.get("size") in (None, standard.size) else field["size"].choice(Size)
    if standard and not any_set:
        for name, given, due in (("colour", colour, standard.colour), ("size", size, standard.size)):
            if given is not due:
                field[name].refuse(f"{wink_id} is {due}, not {given}. Change the id or the {name}.")
    state = field["state"].choice(State)
    seen = field["seen"].optional(Field.boolean)
    return Wink(
        wink_id,
        colour,
        size,
        state,
        seen=state is not State.UNSEEN if seen is None else seen,
        mm=field["mm"].optional(read_point),
        pixel=field["pixel"].optional(read_point),
    )


def _read_wink_in_play(field: Field, winks: Mapping[str, Wink]) -> str:
    wink = winks.get(field.word())
    if wink is None:
        field.expected("the id of a wink that is listed in winks")
    if not wink.in_play:
        field.refuse(f"{wink.id} is {wink.state}, so it can't be in a squop. Change its state, or remove the squop.")
    return wink.id


def read_point(field: Field) -> Point:
    numbers = [item.number() for item in field.items()]
    if len(numbers) != 2:
        field.expected("two numbers, or null")
    return numbers[0], numbers[1]


def _squop_to_json(squop: Squop) -> SquopJson:
    overlap_mm = None if squop.overlap_mm is None else _rounded(squop.overlap_mm)
    return {"over": squop.over, "under": squop.under, "overlap_mm": overlap_mm}


def _point_to_json(point: Point | None) -> PointJson | None:
    return None if point is None else [_rounded(point[0]), _rounded(point[1])]


def _rounded(length: float) -> float:
    """A hundredth of a millimetre or pixel is finer than any camera measures."""
    return round(float(length), 2)
