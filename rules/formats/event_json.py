"""The JSON of an event."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import MISSING, fields, replace
from enum import Enum, StrEnum
from fractions import Fraction
from typing import Annotated, Any, Literal, Required, cast, get_args

from typing_extensions import TypedDict

from winkeye.rules.doubts import Doubt
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.doubt_json import doubts_to_json, read_doubts
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.position_json import (
    GivenPositionJson,
    position_to_json,
    read_position,
    read_wink_id,
    result_to_json,
)
from winkeye.rules.formats.shapes import About, Json, Of
from winkeye.rules.play import events
from winkeye.rules.play.events import DOUBT_FIELDS, Amend, Author, Call, Decision, End, Event, Revision, Start
from winkeye.rules.play.turns import LAST_ROUND
from winkeye.rules.position import OPENING_POSITION, Position
from winkeye.rules.scoring import Places, Score
from winkeye.rules.sides import Side
from winkeye.rules.words.notation import parse_points, parse_score

EVENT_TYPES: dict[str, type[Event]] = {
    kind.type: kind
    for kind in (
        events.Start,
        events.Shot,
        events.Pass,
        events.Pause,
        events.Resume,
        events.Tick,
        events.Correction,
        events.SetTurn,
        events.Call,
        events.End,
        events.Result,
        events.Amend,
        events.Undo,
        events.Ruling,
    )
}
_TypeName = StrEnum("_TypeName", list(EVENT_TYPES))  # type: ignore[misc]
_CARRIED = (*DOUBT_FIELDS, "extras")


def event_from_json(data: object, time_s: float | None = None) -> Event:
    """`time_s` stands in where the event gives none. Errors are `bad_event`, or `bad_position` in its position.

    >>> winkeye.event_from_json({"type": "pass"}, time_s=5).type
    'pass'
    """
    return read_event(Field(data, "bad_event", "The event"), time_s)


def event_to_json(event: Event) -> Json:
    """Fields that are null or empty by default are left out.

    >>> event = winkeye.event_from_json({"type": "pass", "time_s": 5})
    >>> winkeye.event_to_json(event)
    {'type': 'pass', 'time_s': 5.0}
    """
    data: Json = {"type": event.type}
    for spec in fields(event):
        value = getattr(event, spec.name)
        if spec.name not in _CARRIED and value is not None and not (value == () == spec.default):
            data[spec.name] = _value_to_json(value)
    if isinstance(event, End) and event.by is Author.PERSON:
        del data["by"]
    typed = ((name, getattr(event, name)) for name in DOUBT_FIELDS if name not in event.extras)
    data |= {name: _value_to_json(value) for name, value in typed if value is not None}
    return data | {name: value for name, value in event.extras.items() if name not in data}


def places_to_json(places: Places) -> list[list[str]]:
    return [sorted(colour.value for colour in tied) for tied in places]


def read_event(field: Field, time_s: float | None = None, revision_time_s: float | None = None) -> Event:
    """`revision_time_s` stands in for a missing time only in an amend, undo or ruling, where it changes nothing."""
    kind = EVENT_TYPES[field["type"].choice(_TypeName)]
    if time_s is None and issubclass(kind, Revision):
        time_s = revision_time_s
    values: dict[str, Any] = {} if time_s is None else {"time_s": time_s}
    specs = [spec for spec in fields(kind) if spec.name not in _CARRIED]
    if kind is End and field["by"].value != Author.CAMERA:
        # Before an end had an author, a record could use the name as it liked.
        specs = [spec for spec in specs if spec.name != "by"]
    for spec in specs:
        member = field[spec.name]
        if member.value is not None or (spec.default is MISSING and spec.name not in values):
            values[spec.name] = _READERS[spec.name](member)
    # A record may use these names in a way of its own. Only a table insists on understanding them.
    with suppress(WinkeyeError):
        values |= read_doubt_fields(field)
    event = kind(**values, extras=field.extras({"type", *(spec.name for spec in specs)}))

    if isinstance(event, Start) and event.first is None:  # Other events say `colour`, so people will here.
        event = replace(event, first=field["colour"].optional(read_colour))
    if isinstance(event, Call) and event.over == event.under:
        field["under"].refuse(f"{event.over} can't squop itself. Name two different winks.")
    if isinstance(event, Amend) and not event.extras and values.keys().isdisjoint(("colour", "off_mat", "position")):
        field.refuse("this amend changes nothing. Give colour, off_mat or position.")
    return event


def read_doubt_fields(field: Field) -> dict[str, Any]:
    return {name: field[name].optional(_READERS[name]) for name in DOUBT_FIELDS}


def read_colour(field: Field) -> Colour:
    return field.choice(Colour)


def _value_to_json(value: object) -> object:
    match value:
        case Position():
            return position_to_json(value)
        case (Doubt(), *_):
            return doubts_to_json(cast(Sequence[Doubt], value))
        case Score():
            return result_to_json(value)
        case Enum():
            return value.value
        case frozenset():
            return places_to_json((value,))[0]
        case tuple() | list():
            return [_value_to_json(item) for item in value]
    return value


def _whole_number_from(least: int, most: int) -> Callable[[Field], int]:
    def read(field: Field) -> int:
        if not least <= (number := field.whole_number()) <= most:
            field.expected(f"a whole number from {least} to {most}")
        return number

    return read


def read_places(field: Field) -> Places:
    """Each place is a colour, or a list of the colours that share it."""
    places = [
        [read_colour(member) for member in (item.items() if isinstance(item.value, list) else [item])]
        for item in field.items()
    ]
    colours = [colour for tied in places for colour in tied]
    if len(set(colours)) < len(colours):
        field.refuse("a colour finishes twice. List each once.")
    return tuple(frozenset(tied) for tied in places if tied)


def _read_points(field: Field) -> Fraction:
    points = parse_points(f"{field.number():g}" if isinstance(field.value, int | float) else field.text())
    if points is None:
        field.expected('points such as "4", "9/2" or "4⅔"')
    return points


def read_score(field: Field) -> Score:
    if isinstance(field.value, dict):
        blue_red, green_yellow = (_read_points(field[side]) for side in Side)
        starred = "*" in (field["text"].optional(Field.text) or "")
        pot_out = field["pot_out"].optional(Field.boolean)
        score: Score | None = Score(blue_red, green_yellow, starred if pot_out is None else pot_out)
    else:
        score = parse_score(field.text()) if isinstance(field.value, str) else None
    if score is None or not score.could_end_a_game:
        field.expected('two scores that add to 7, blue/red first, such as "5-2", "4 2/3-2 1/3" or "6*-1*"')
    return score


class EventJson(TypedDict, total=False):
    """Which fields an event needs depends on its type. Others are kept as they came."""

    # Each field of an event is read by the function beside its type, so none can go undescribed.
    type: Required[Annotated[str, Of(Literal[tuple(EVENT_TYPES)])]]
    time_s: Annotated[float | None, Field.seconds]
    played_s: Annotated[float | None, Field.seconds]
    colour: Annotated[Colour | None, read_colour]
    first: Annotated[Colour | None, read_colour]
    position: Annotated[GivenPositionJson | None, lambda field: read_position(replace(field, code="bad_position"))]
    off_mat: Annotated[list[str] | None, lambda field: tuple(dict.fromkeys(map(read_wink_id, field.items())))]
    by: Annotated[Author | None, lambda field: field.choice(Author)]
    gap: Annotated[bool | None, Field.boolean]
    shots: Annotated[int | None, _whole_number_from(1, WINKS_PER_COLOUR)]
    round: Annotated[int | None, _whole_number_from(0, LAST_ROUND)]
    free_turns: Annotated[int | None, _whole_number_from(0, 2 * WINKS_PER_COLOUR)]
    timed: Annotated[bool | None, Field.boolean]
    over: Annotated[str | None, read_wink_id]
    under: Annotated[str | None, read_wink_id]
    squopped: Annotated[bool | None, Field.boolean]
    finishing_order: Annotated[list[Colour | list[Colour]] | None, read_places]
    score: Annotated[str | Json | None, read_score]
    event: Annotated[int | None, Field.whole_number]
    decision: Annotated[Decision | None, lambda field: field.choice(Decision)]
    doubts: Annotated[list[Json] | None, About("As in a reading."), lambda field: read_doubts(field, OPENING_POSITION)]
    whole_mat: Annotated[bool | None, Field.boolean]
    confirmed: Annotated[bool | None, lambda field: bool(field.value)]


_READERS = {name: get_args(hint)[-1] for name, hint in EventJson.__annotations__.items()}
