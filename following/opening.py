"""The winks played since all were in their corners: a warm-up, a squidge-off, or the start of a game."""

import math
from collections.abc import Iterator, Sequence

from winkeye.following import costs
from winkeye.following.hypotheses import Kind, Moves, Step
from winkeye.following.layout import RADII_MM, WINKS, Where
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game

# Players who can't tell by eye or with a ruler play again.
_TIE_MM = 4.0
# One wink that goes back to its corner is a practice shot.
_ENOUGH_ENTRIES = 2
# Winks that are cleared away within this many shots of leaving their corners were a warm-up. A pot-out takes longer.
_LONGEST_WARM_UP = 20
# No more shots than this, among winks that were already lying about, are only somebody playing with them.
_MOST_IDLE_SHOTS = 3

Entry = tuple[Colour, float]
"""A colour that has brought a wink in, and how far that is from the pot."""


def is_practice(game: Game) -> bool:
    """Whether the recorded game would be no game, if the mat were cleared now."""
    shots = [step.shot for step in game.history() if step.shot]
    was_home = not shots or not any(wink.in_play for wink in shots[0].before.winks)
    return not game.state.is_over and len(shots) <= (_LONGEST_WARM_UP if was_home else _MOST_IDLE_SHOTS)


def squidge_off_winner(history: Sequence[Step]) -> Colour | None:
    rounds = _rounds(list(_entries(history)))
    return min(rounds[-1], key=rounds[-1].__getitem__) if rounds and len(rounds[0]) >= _ENOUGH_ENTRIES else None


def practice_cost(history: Sequence[Step], moves: Moves) -> float:
    """A squidge-off is to be expected. Anything more makes it a warm-up, in which anyone may play."""
    entries, was, cost = list(_entries(history)), history[-1].layout.places, 0.0
    for number, place in moves.items():
        if place.where is Where.CORNER:
            cost += costs.GOING_HOME
        elif _rounds(entries) is None:
            cost += costs.SHOT + costs.WARM_UP_SHOT
        else:
            entries.append((WINKS[number].colour, 0.0))
            is_entry = was[number].where is Where.CORNER and _rounds(entries) is not None
            is_knocked = was[number].where is Where.MAT and len(moves) > 1
            cost += costs.SHOT + (0.0 if is_entry or is_knocked else costs.WARMING_UP)
    return cost


def _entries(history: Sequence[Step]) -> Iterator[Entry]:
    """Each is measured where it last lay, since a later wink may knock it."""
    start = max(index for index, step in enumerate(history) if step.kind in (Kind.GIVEN, Kind.HOME))
    distances_mm = {}
    for layout in (step.layout for step in history[start:]):
        for number, place in enumerate(layout.places):
            if place.mm or place.where is Where.POT:
                distances_mm[number] = math.dist(place.mm, layout.origin_mm) - RADII_MM[number] if place.mm else 0.0
    return ((WINKS[number].colour, distance_mm) for number, distance_mm in distances_mm.items())


def _rounds(entries: Sequence[Entry]) -> list[dict[Colour, float]] | None:
    """None once a colour plays twice with no tie to settle."""
    rounds: list[dict[Colour, float]] = [{}]
    contenders = set(Colour)
    for colour, distance_mm in entries:
        if rounds[-1].keys() == contenders:
            tied = {each for each, its_mm in rounds[-1].items() if its_mm <= min(rounds[-1].values()) + _TIE_MM}
            contenders = tied if len(tied) > 1 else set()
            rounds.append({})
        if colour not in contenders - rounds[-1].keys():
            return None
        rounds[-1][colour] = distance_mm
    return rounds
