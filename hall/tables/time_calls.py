"""What the passing of time does to a table's game."""

from contextlib import suppress

from winkeye.following.scoresheet import LONGEST_HOLD_S
from winkeye.hall.tables.table import Table
from winkeye.hall.tables.timekeeping import pausing, seconds_ahead
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Tick


def running_time(table: Table) -> dict[int, float]:
    """By the game's id, how long it has gone on, if its clock is counting down."""
    with table.lock:
        game = table.stored.game
        return {} if game.state.time_up_s is None else {table.stored.id: table.clock.now_s() - seconds_ahead(game)}


def call_time(table: Table) -> None:
    """Only events move time on, so one is added when time is up. On a full disk the next call tries again."""
    with table.lock, suppress(WinkeyeError):
        due_s = table.stored.game.state.time_up_s
        pending = table.camera and table.camera.status and table.camera.status.shot_pending
        if due_s is not None and table.clock.now_s() >= due_s + (LONGEST_HOLD_S if pending else 0):
            table.edit(lambda _, now_s: [Tick(time_s=now_s)])


def pause_clock(table: Table) -> None:
    """For a table that is going out of use. If the pause can't be saved now, the next start adds it."""
    with suppress(WinkeyeError):
        table.edit(pausing)
