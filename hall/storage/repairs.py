"""Putting a damaged game right. Its bad rows are left where they are, and set aside when it is read."""

from dataclasses import replace

from winkeye.hall.storage.games import StoredGame, Summary
from winkeye.hall.storage.log import Log
from winkeye.readings.open_doubts import position_step, present_reading, with_doubts
from winkeye.readings.results import result_of
from winkeye.rules.play.events import Correction, Result


def repair(log: Log, game_id: int) -> StoredGame:
    """For use inside a transaction. The summary and the rows each make good what the other has lost."""
    (stored, lost), summary = log.what_is_left(game_id), log.last_summary(game_id)
    is_cut_short = summary is not None and summary.revision > stored.revision
    if not (is_cut_short or log.is_new_damage(game_id, lost)):
        return log.summarised(stored)
    witness = summary if summary and summary.revision >= stored.revision else None
    heading = stored.game.heading
    if witness:
        heading = replace(heading, mode=witness.mode, first=witness.first or heading.first, void=witness.void)
        heading = replace(heading, players=witness.players, match=witness.match)
    log.rename(stored, heading)
    stored, still_lost = log.what_is_left(game_id)
    stored, advice = _with_true_result(log, stored, witness)
    parts = ", ".join([*lost[:3], *["more"] * (len(lost) > 3), *["its end"] * is_cut_short])
    notice = f"Part of game {game_id} can't be read, and is set aside: {parts}. The rest is rebuilt. {advice}"
    log.note_damage(game_id, still_lost, notice)
    return log.summarised(stored)


def _with_true_result(log: Log, stored: StoredGame, witness: Summary | None) -> tuple[StoredGame, str]:
    game = stored.game
    result, time_s, now_s = result_of(game), game.time_s, game.state.clock.now_s
    if witness and witness.result:
        if result != witness.result:
            stored = log.append(stored, Result(time_s=time_s, played_s=now_s, score=witness.result))
        return stored, "Its result is the one that was saved" + (
            ", which was provisional, so check it." if witness.provisional else "."
        )
    if result:
        advice = "Nothing vouches for its result, so it is void. Check it, and restore it if it is right."
        return log.rename(stored, replace(game.heading, void=True)), advice
    if position_step(game) and not game.state.is_over:
        gap = Correction(time_s=time_s, played_s=now_s, position=game.state.position, gap=True)
        stored = log.append(stored, with_doubts(gap, present_reading(game)))
    return stored, "Check the winks, and whose turn it is."
