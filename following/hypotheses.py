"""A hypothesis: one way that the game may have gone, and how unlikely that is."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from winkeye.following import costs
from winkeye.following.corners import CornerAccount
from winkeye.following.layout import RADII_MM, WINKS, Layout, Place, Where
from winkeye.following.likelihood import Fit, fit_of, learnt
from winkeye.following.pot import PotAccount
from winkeye.following.tracks import Track, View
from winkeye.rules.equipment import Colour
from winkeye.rules.play.turns import Turn

# A disc that stays this long is no fingertip, and no wink in flight.
_LASTING_S = 2.0
# Winks are matched across hypotheses by their discs, or else by a grid this coarse.
_SAME_PLACE_MM = 20.0

Moves = Mapping[int, Place]
"""Where some winks have gone, by their numbers."""


class Stage(Enum):
    BEFORE = auto()
    """Warming up, or the squidge-off."""
    PLAY = auto()
    CLEARING = auto()


class Kind(Enum):
    GIVEN = auto()
    """The recorded game, which every hypothesis starts from."""
    PRACTICE = auto()
    START = auto()
    SHOT = auto()
    BY_HAND = auto()
    PUT_BACK = auto()
    GAP = auto()
    CLEARING = auto()
    HOME = auto()
    """Every wink is back in its corner."""


@dataclass(frozen=True, eq=False)
class Step:
    """One thing that was done at the table, and how things stood after it."""

    kind: Kind
    stage: Stage
    layout: Layout
    time_s: float
    """By when it had been done."""
    due: Turn | None = None
    is_turn_known: bool = True
    colour: Colour | None = None
    moved: frozenset[int] = frozenset()
    off_mat: frozenset[int] = frozenset()
    passing: frozenset[Colour] = frozenset()
    """The colours that passed when they last could have played."""


@dataclass(frozen=True, eq=False)
class Hypothesis:
    history: tuple[Step, ...]
    parent: "Hypothesis | None" = None
    """As things stood before its last change, which may yet be explained another way."""
    settled_cost: float = 0.0
    """Its priors, and the evidence that can no longer change."""
    change_cost: float = 0.0
    """The most that the picture has told against its last change."""
    moves: Moves = field(default_factory=dict)
    fit: Fit = field(default_factory=Fit)
    pot: PotAccount = field(default_factory=PotAccount)
    corners: CornerAccount = field(default_factory=CornerAccount)
    excused: frozenset[Track] = frozenset()
    """Discs that a person has said are no winks."""
    made_s: float = -math.inf

    @property
    def last(self) -> Step:
        return self.history[-1]

    @property
    def layout(self) -> Layout:
        return self.history[-1].layout

    @cached_property
    def cost(self) -> float:
        return self.settled_cost + self.change_cost + self.fit.cost + self.pot.cost + self.corners.cost

    @cached_property
    def shots(self) -> int:
        return sum(step.kind is Kind.SHOT for step in self.history)

    @cached_property
    def outcome(self) -> object:
        """Hypotheses with the same one differ only in their past, or in which wink of a sort is which."""
        places = (
            (wink.colour, wink.size, place.where.value, *self._spot(number, place))
            for number, (wink, place) in enumerate(zip(WINKS, self.layout.places, strict=True))
        )
        last = self.last
        return last.stage, last.due, last.is_turn_known, self.layout.tiddlies, tuple(sorted(places))

    def with_layout(self, layout: Layout) -> "Hypothesis":
        return replace(self, history=(*self.history[:-1], replace(self.last, layout=layout)))

    def followed_by(self, history: Sequence[Step], moves: Moves, prior: float, view: View) -> "Hypothesis":
        """`history` is the whole of it, since what has just been seen may show that an old step was misread."""
        was = self.layout.places
        potted = (number for number, to in moves.items() if to.where is Where.POT is not was[number].where)
        since = [(WINKS[n].colour, max(was[n].seen_s, _out_of_the_pot_s(n, history))) for n in potted]
        pot, pot_cost = self.pot.with_potted(since, view.time_s)
        pot = replace(pot, held=frozenset()) if history[-1].layout.is_home else pot
        child = Hypothesis(
            tuple(history),
            replace(self, parent=None),
            self.settled_cost + self.change_cost + prior + pot_cost,
            moves=moves,
            fit=self.fit,
            pot=pot,
            corners=self.corners.with_played(WINKS[n].colour for n in moves if was[n].where is Where.CORNER),
            excused=self.excused,
            made_s=view.time_s,
        )
        child = child.updated(view, is_new=True)
        return replace(child, settled_cost=child.settled_cost + self._covered_too_late(child))

    def updated(self, view: View, is_new: bool = False) -> "Hypothesis":
        """In the light of the latest observation."""
        fit = fit_of(self.layout, view, self.fit, self.moves if is_new else (), self.excused)
        layout, fit, shifts_cost = learnt(self._with_proofs(view), fit, view)
        pot, unshown_cost = self.pot.after(layout, view.latest)
        gone_cost = sum(_cost_once_gone(track, cost, view) for track, cost in self.fit.strays.items())
        return replace(
            self if layout is self.layout else self.with_layout(layout),
            settled_cost=self.settled_cost + shifts_cost + unshown_cost + gone_cost,
            change_cost=max(self.change_cost, self._change_cost(view)),
            fit=fit,
            pot=pot,
            corners=self.corners.after(layout, view),
        )

    def _covered_too_late(self, child: "Hypothesis") -> float:
        """A wink that had already failed to show is not excused by what lands on its place afterwards."""
        cost = 0.0
        for number in child.fit.misses.keys() & self.fit.misses.keys() - child.moves.keys():
            track = self.layout.places[number].track
            if track and track.gone_s and track.gone_s + _LASTING_S < child.last.time_s:
                cost += max(self.fit.misses[number] - child.fit.misses[number], 0)
        return cost

    def _with_proofs(self, view: View) -> Layout:
        """A wink that plainly arrives in the pot is not lightly taken out of it again."""
        if not self.pot.awaited or view.latest.is_pot_hidden:
            return self.layout
        potted = {n: self.layout.places[n] for n, place in self.moves.items() if place.where is Where.POT}
        proven = {
            n: replace(place, proof=self.pot.proof_of(WINKS[n].colour, view.latest)) for n, place in potted.items()
        }
        return self.layout.moved(proven, lands=False)

    def _change_cost(self, view: View) -> float:
        if self.parent is None or self.last.time_s <= self.parent.last.time_s:
            return 0.0
        cost = sum(
            unchanged_cost(number, place, self.parent.last.time_s, view)
            for number, to in self.moves.items()
            for place in (self.parent.layout.places[number], to)
        )
        lost = sum(to.where is Where.LOST for to in self.moves.values())
        return cost + (lost and lost * costs.of(view.hidden_chance(self.last.time_s), costs.OFF_THE_MAT))

    def _spot(self, number: int, place: Place) -> tuple[int, int]:
        if (track := self.fit.matches.get(number)) and track.odds > 0:
            return track.number, -(10**6)
        return (int(place.mm[0] // _SAME_PLACE_MM), int(place.mm[1] // _SAME_PLACE_MM)) if place.mm else (0, 0)


def moved_s(history: Sequence[Step], number: int) -> float:
    """When a wink last moved."""
    return next((step.time_s for step in reversed(history) if number in step.moved), history[0].time_s)


def unchanged_cost(number: int, place: Place, since_s: float, view: View) -> float:
    """That a wink has left a place, or come to it, and the picture there is as it was."""
    if place.mm is None or place.is_ruled or (place.track and place.track.is_hidden and not place.track.gone_s):
        return 0.0
    reach_mm = RADII_MM[number] + place.error_mm
    if view.is_hidden(place.mm, RADII_MM[number]) or view.has_changed(place.mm, reach_mm, since_s):
        return 0.0
    return costs.UNCHANGED_PIXELS if place.seen else costs.UNCHANGED_PIXELS / 2


def _out_of_the_pot_s(number: int, history: Sequence[Step]) -> float:
    """When the history last has it so for sure. A step may be seen to be over only once the next has been played."""
    outside = [step.time_s for step in history if step.layout.places[number].where is not Where.POT]
    return outside[-2] if len(outside) > 1 else -math.inf


def _cost_once_gone(track: Track, cost: float, view: View) -> float:
    """A stray disc that was taken away or covered had been there. One that a second look lost was a misreading."""
    if track.gone_s is None or not view.has_changed(track.disc.mm, track.disc.size.radius_mm, track.seen_s):
        return 0.0
    return cost * min((track.seen_s - track.first_s) / _LASTING_S, 1)
