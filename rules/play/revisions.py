"""What events mean once later ones have amended them, undone them or ruled on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from winkeye.rules.play.effects import refuse
from winkeye.rules.play.events import (
    DOUBT_FIELDS,
    Amend,
    Correction,
    Decision,
    End,
    Event,
    Pass,
    Revision,
    Ruling,
    Shot,
    Start,
    Undo,
)

# For each kind of event, the field that each of an amend's fields replaces.
_AMENDABLE: dict[type[Event], dict[str, str]] = {
    Shot: {"colour": "colour", "position": "position", "off_mat": "off_mat"},
    Pass: {"colour": "colour"},
    Start: {"colour": "first", "position": "position"},
    Correction: {"position": "position"},
    End: {"position": "position"},
}


@dataclass(frozen=True)
class Revised:
    """An event as amended, and what has been decided about it."""

    event: Event
    undone: bool = False
    decision: Decision | None = None


def revise(events: Sequence[Event], start: int = 0) -> list[Revised]:
    """A record's events from index `start` on, as the last of them leaves them. Takes linear time."""
    undone: set[int] = set()
    # Backwards, because an undo that is itself undone undoes nothing.
    for index, event in reversed(list(enumerate(events, start))):
        if isinstance(event, Undo) and index not in undone:
            undone.add(event.event)

    revised: dict[int, Revised] = {}
    amended: dict[int, int] = {}  # An amend of an amend changes the event that the first one names.
    for index, event in enumerate(events, start):
        revised[index] = Revised(event, undone=index in undone)
        if not isinstance(event, Revision):
            continue
        check_reference(event, index)
        target = event.event
        if isinstance(event, Amend):
            target = amended[index] = amended.get(target, target)
        if target >= start:
            changed = _changed(revised[target], event, index)
            if index not in undone:
                revised[target] = changed
    return list(revised.values())


def check_reference(revision: Revision, index: int) -> None:
    if not 0 <= revision.event < index:
        remedy = f"Give an index from 0 to {index - 1}." if index else "There is none yet."
        refuse(index, "event", f"{revision.event} is not an earlier event. {remedy}")


def _changed(target: Revised, revision: Revision, index: int) -> Revised:
    named = f'event {revision.event} is of type "{target.event.type}"'
    if isinstance(revision, Ruling):
        if not isinstance(target.event, Shot | Pass):
            refuse(index, "event", f"{named}. Name the shot that was ruled on.")
        return replace(target, decision=revision.decision)
    if isinstance(revision, Amend):
        amendable = _AMENDABLE.get(type(target.event), {})
        changes = {}
        for name in _AMENDABLE[Shot]:
            if (value := getattr(revision, name)) is not None:
                if name not in amendable:
                    refuse(index, name, f"{named}, whose {name} can't be amended. Name another, or undo that one.")
                changes[amendable[name]] = value
        for name in DOUBT_FIELDS:
            if (value := getattr(revision, name)) is not None or name in revision.extras:
                changes[name] = value
        event = target.event.restated(**changes)
        return replace(target, event=replace(event, extras={**event.extras, **revision.extras}))
    return target
