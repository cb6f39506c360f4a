"""A table's game as the last run of the server left it."""

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.repairs import repair
from winkeye.hall.tables.table_clock import game_time_s
from winkeye.hall.tables.timekeeping import appended, pausing, seconds_ahead
from winkeye.rules.play.record import Record


def resumed(log: Log, table: int) -> StoredGame:
    """Repaired if it is damaged, and with its clock paused where a crash found it."""
    with log.transaction():
        if (game_id := log.newest_game(table)) is None:
            return log.begin(table, Record(), listed=False)
        stored, lost = log.what_is_left(game_id)
        if log.is_new_damage(game_id, lost):
            stored = repair(log, game_id)
        now_s = game_time_s(stored.game, log.noted_time_s(game_id) + seconds_ahead(stored.game))
        for event in pausing(stored.game, now_s):
            stored = appended(log, stored, event, now_s)
        return stored
