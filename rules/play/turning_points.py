"""How much a shot mattered, for picking a game's turning points. It is a commentator's taste, and no rule."""

import math

from winkeye.rules.movement import distance_mm
from winkeye.rules.piles import BOONDOCK_MM
from winkeye.rules.play.state import PlayedShot
from winkeye.rules.position import State, Wink
from winkeye.rules.scoring import TIDDLIES_FOR, position_score

# Each in tiddlies. While the counts are nearly level any shot swings the score, so a point is worth little.
POINT, SQUOP, BOONDOCK, POT_OUT, FOLLOWING_IN = 0.5, 1.0, 1.0, 10.0, 3.0


def weight(shot: PlayedShot) -> float:
    """Nothing for a bring-in, whatever it does to the score. A later shot leaves less time to reply, so weighs more."""
    pot_outs = len(shot.after.potted_out - shot.before.potted_out)
    if shot.before.potted_out:  # Tiddlies no longer count, and piles are taken apart by hand.
        worth = FOLLOWING_IN * pot_outs
    else:
        were = {wink.id: wink for wink in shot.before.winks}
        worth = POT_OUT * pot_outs + sum(_worth(were[now.id], now) for now in shot.after.winks if now.id in were)
    if worth and (before := position_score(shot.before)) and (after := position_score(shot.after)):
        worth += POINT * float(abs(after.blue_red - before.blue_red))
    return round(worth * math.sqrt(shot.number), 1)


def _worth(was: Wink, now: Wink) -> float:
    if was.state is now.state or State.UNSEEN in (was.state, now.state):
        return 0.0
    start = State.FREE if was.state is State.UNPLAYED else was.state
    tiddlies = abs(TIDDLIES_FOR.get(now.state, 0) - TIDDLIES_FOR.get(start, 0))
    is_boondocked = was.state is State.SQUOPPED and (distance_mm(was, now) or 0.0) >= BOONDOCK_MM
    return tiddlies + SQUOP * (now.state is State.SQUOPPED) + BOONDOCK * is_boondocked
