"""Finding the stored game that an arrival is a copy of, though either may have gone on or been corrected since."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count, zip_longest

from winkeye.hall.importing.arrival import Arrival
from winkeye.hall.storage.database import Database
from winkeye.hall.storage.games import Summary, read_summary
from winkeye.hall.tables.timekeeping import CLOCKWORK

_CLOCKWORK_TYPES = {kind.type for kind in CLOCKWORK}
# What happened, as against how sure of it one version or another of winkeye was.
_TELLING = ("type", "time_s", "colour", "first", "event", "score", "position")
_ROWS_AT_ONCE = 8

_TWINS = "SELECT summary, imported_revision FROM identities JOIN summaries USING (game)"
# A game that began without an identity of its own has one with an @ in it, made of its id and date.
_WITH_THAT_EVENT = f"""
{_TWINS} JOIN events USING (game) WHERE number = ? AND (? OR uid LIKE '%@%')
AND CASE WHEN json_valid(event) THEN json_extract(event, '$.time_s') = ? END
"""


class Likeness(Enum):
    """Of the arrival's events to the twin's."""

    SAME = auto()
    SHORTER = auto()
    LONGER = auto()
    DIFFERENT = auto()


@dataclass(frozen=True)
class Twin:
    summary: Summary
    likeness: Likeness
    is_as_imported: bool


def twin_of(database: Database, arrival: Arrival) -> Twin | None:
    """By its identity. Failing that, one's events must begin with all of the other's, and shots or names must agree."""
    for twin in _twins(database, arrival, f"{_TWINS} WHERE uid = ?", arrival.uid):
        # Two laptops could each have begun their game 5 in the same second.
        if twin.likeness is not Likeness.DIFFERENT or "@" not in (arrival.uid or ""):
            return twin
    for number, event in enumerate(map(json.loads, arrival.events)):
        if event["type"] == "shot" if arrival.summary.shots else event["type"] not in _CLOCKWORK_TYPES:
            twins = _twins(database, arrival, _WITH_THAT_EVENT, number, arrival.uid is None, event["time_s"])
            return next((twin for twin in twins if _is_enough(twin, arrival)), None)
    return None


def has_same_heading(one: Summary, other: Summary) -> bool:
    return (one.players, one.match, one.mode, one.void) == (other.players, other.match, other.mode, other.void)


def _is_enough(twin: Twin, arrival: Arrival) -> bool:
    """Two typed results that have identities of their own are two games, whatever else they share."""
    if twin.likeness is Likeness.DIFFERENT:
        return False
    return bool(arrival.summary.shots) or (arrival.uid is None and has_same_heading(twin.summary, arrival.summary))


def _twins(database: Database, arrival: Arrival, query: str, *values: object) -> Iterator[Twin]:
    """Voiding a game makes way for another copy."""
    for text, imported_revision in database.read(f"{query} ORDER BY game DESC", *values):
        if (summary := read_summary(text)) and (arrival.summary.void or not summary.void):
            likeness = _likeness(_story(arrival.events), _story(_events_of(database, summary.id)))
            yield Twin(summary, likeness, imported_revision == summary.revision)


def _likeness(arriving: Iterator[object], stored: Iterator[object]) -> Likeness:
    for ours, theirs in zip_longest(arriving, stored):
        if ours != theirs:
            return Likeness.SHORTER if ours is None else Likeness.LONGER if theirs is None else Likeness.DIFFERENT
    return Likeness.SAME


def _events_of(database: Database, game_id: int) -> Iterator[str]:
    """A few at a time, since most games differ from the start."""
    query = f"SELECT event FROM events WHERE game = ? AND number >= ? AND number < ? + {_ROWS_AT_ONCE} ORDER BY number"
    for start in count(0, _ROWS_AT_ONCE):
        if not (rows := database.read(query, game_id, start, start)):
            return
        yield from (text for (text,) in rows)


def _story(events: Iterable[str]) -> Iterator[object]:
    for text in events:
        with suppress(ValueError, TypeError, KeyError):  # A damaged row.
            if (event := json.loads(text))["type"] not in _CLOCKWORK_TYPES:
                yield [event.get(name) for name in _TELLING]
