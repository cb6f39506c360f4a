"""A game on its way in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from winkeye.hall.storage.games import Summary
from winkeye.recorder.pictures import Picture


@dataclass(frozen=True)
class Arrival:
    """As the rows that will be stored, so that the server has nothing to replay while it holds the database."""

    uid: str | None
    heading: str
    events: Sequence[str]
    summary: Summary
    """Its id, table, date and revision are yet to be given."""
    pictures: Mapping[int, Picture]
    """By the index of the event."""
