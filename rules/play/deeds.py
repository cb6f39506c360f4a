"""What each shot of a game is seen to have done. What it was meant to do can't be seen."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from winkeye.rules.equipment import Colour
from winkeye.rules.movement import Move, distance_mm, moves
from winkeye.rules.play.events import Correction, Pass, Pause, Resume, Shot
from winkeye.rules.play.game import Game, Step
from winkeye.rules.play.state import PlayedShot
from winkeye.rules.position import State, Wink
from winkeye.rules.sides import Side


@dataclass(frozen=True)
class Deeds:
    """A distance is between centres, and is None if a place that it needs isn't known."""

    taken_by: Colour
    """Whose player took it. After a failure to free, that isn't the colour that was played."""
    brought_in: bool
    left_from_pot_mm: float | None
    """For a bring-in that stayed on the mat."""
    potted: bool
    pot_range_mm: float | None
    squopped: bool
    squop_range_mm: float | None
    sent_off: int
    own_sent_off: int
    took_s: float | None


def deeds_in(game: Game) -> Iterator[tuple[Step, PlayedShot, Deeds]]:
    """A shot's time runs from the last one, if a camera timed both and play went straight on between them."""
    last_s = None
    for step in game.history():
        event = step.event
        if shot := step.shot:
            took_s = None if last_s is None or event.played_s is None else event.played_s - last_s
            yield step, shot, _deeds(step, shot, took_s if took_s and took_s > 0 else None)
        if isinstance(event, Shot | Pass):
            last_s = event.played_s
        elif isinstance(event, Pause | Resume) or (isinstance(event, Correction) and event.gap):
            last_s = None


def _deeds(step: Step, shot: PlayedShot, took_s: float | None) -> Deeds:
    turn = step.before.turn
    own = [(was, now) for was, now in moves(shot.before, shot.after) if now.colour is shot.colour]
    brought = [now for was, now in own if was.state is State.UNPLAYED]
    # Winks in the pot can't be told apart, so two may only have changed ids.
    has_potted = shot.after.count(shot.colour, State.POTTED) > shot.before.count(shot.colour, State.POTTED)
    pots = [_from_pot_mm(was) for was, now in own if has_potted and now.state is State.POTTED]
    squops = list(_squop_ranges_mm(shot, own))
    return Deeds(
        taken_by=turn.colour if turn and turn.nominating else shot.colour,
        brought_in=bool(brought),
        left_from_pot_mm=_from_pot_mm(brought[0]) if len(brought) == 1 and brought[0].id not in shot.off_mat else None,
        potted=bool(pots),
        pot_range_mm=max((mm for mm in pots if mm is not None), default=None),
        squopped=bool(squops),
        squop_range_mm=min((mm for mm in squops if mm is not None), default=None),
        sent_off=len(shot.off_mat),
        own_sent_off=sum(shot.after.wink(wink_id).colour is shot.colour for wink_id in shot.off_mat),
        took_s=took_s,
    )


def _squop_ranges_mm(shot: PlayedShot, own: Sequence[Move]) -> Iterator[float | None]:
    """For each opponent's wink that one of these has newly come to rest on, how far apart the two were."""
    starts, old = {was.id: was for was, _ in own}, {(squop.over, squop.under) for squop in shot.before.squops}
    for squop in shot.after.squops:
        under = shot.before.wink(squop.under)
        is_new = (squop.over, squop.under) not in old and under.state is not State.UNSEEN
        if is_new and squop.over in starts and under.colour in Side.of(shot.colour).opponents.colours:
            yield distance_mm(starts[squop.over], under)


def _from_pot_mm(wink: Wink) -> float | None:
    return 0.0 if wink.state is State.POTTED else None if wink.mm is None else math.hypot(*wink.mm)
