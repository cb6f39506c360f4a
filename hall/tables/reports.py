"""A camera's reports, as changes to its table's games."""

from dataclasses import replace
from itertools import islice

from winkeye.following.scoresheet import NextGame
from winkeye.hall.storage.games import StoredGame
from winkeye.hall.tables.table import Table
from winkeye.hall.tables.timekeeping import CLOCKWORK, appended
from winkeye.recorder.live.camera_reports import Basis, Report
from winkeye.recorder.mat_size import with_mat
from winkeye.recorder.watching.outputs import Seen
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Event, Revision


def basis_of(stored: StoredGame) -> Basis:
    return stored.id, stored.game.event_count


def accept(table: Table, report: Report) -> bool:
    """Record what the camera saw, unless a person has changed the game since the camera last heard of it."""
    with table.lock:
        stored, now_s = table.stored, table.clock.now_s()
        if not _still_holds(report, stored):
            return False
        try:
            with table.saving():
                for change in report.changes:
                    if isinstance(change, Seen):
                        event = with_mat(_stamped(change.event, now_s, report.now_s), table.mat)
                        stored = appended(table.log, table.programme.taking_up(stored), event, now_s, change.picture)
                    elif stored.game.state.last_shot or stored.game.state.is_over:
                        stored, now_s = table.programme.following(stored), 0.0
        except WinkeyeError as error:
            if error.code != "storage_failed":
                table.display.set_trouble(f"What the camera saw couldn't be recorded, so enter it by hand. {error}")
            return False
        table.real_mat.note_report()
        table.adopt(stored)
        return True


def _still_holds(report: Report, stored: StoredGame) -> bool:
    """Stopping or starting the clock moves no wink, but it does renumber the events that come after it."""
    if report.basis is None or report.basis[0] != stored.id:
        return False
    known, game = report.basis[1], stored.game
    since = [step.recorded for step in islice(game.steps_back(), game.event_count - known)]
    events = [change.event for change in report.changes if not isinstance(change, NextGame)]
    names_a_new_event = any(isinstance(event, Revision) and event.event >= known for event in events)
    return not since or (all(isinstance(event, CLOCKWORK) for event in since) and not names_a_new_event)


def _stamped(event: Event, now_s: float, frames_now_s: float) -> Event:
    ago_s = None if event.played_s is None else min(now_s, max(0.0, frames_now_s - event.played_s))
    played_s = None if ago_s is None else round(now_s - ago_s, 3)
    return replace(event, time_s=now_s, played_s=played_s, extras={**event.extras, "via": "camera"})
