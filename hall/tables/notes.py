"""The scorer's notes on a game's shots."""

from dataclasses import replace

from typing_extensions import TypedDict

from winkeye.hall.tables.revising import as_of
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.record_json import NoteJson, note_to_json, read_note
from winkeye.rules.play.game import Game
from winkeye.rules.play.record import Record


class GivenNoteJson(TypedDict, total=False):
    text: str
    star: bool


class LastNoteJson(NoteJson):
    event: int
    shot: int | None


def noting(game: Game, event: int, data: object) -> list[Record]:
    """A note with no text and no star removes the one that was there."""
    note = read_note(Field(data, "bad_request", "The note"))
    as_of(game, event)
    notes = {index: each for index, each in {**game.heading.notes, event: note}.items() if each.text or each.star}
    return [] if notes == game.heading.notes else [replace(game.heading, notes=notes)]


def last_note(game: Game) -> LastNoteJson | None:
    """The note on the latest event that has one."""
    for step in game.steps_back() if game.heading.notes else ():
        if step.stands and (note := game.heading.notes.get(step.index)):
            return {**note_to_json(note), "event": step.index, "shot": step.shot.number if step.shot else None}
    return None
