"""Find the discs that best explain a patch, and how much worse each other explanation is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from winkeye.calibration.light import Floats
from winkeye.vision.mat.patches import Patch
from winkeye.vision.piles.discs import OUTLINE, Discs
from winkeye.vision.piles.fitting import Fitter
from winkeye.vision.piles.look import Look
from winkeye.vision.piles.moves import DISC_COST, Guess, Rival
from winkeye.vision.piles.painting import Painting
from winkeye.vision.piles.proposals import covered_squidgers, from_misfit, peeled
from winkeye.vision.piles.samples import WEIGHT, Samples

_SMALLEST_GAIN = 3.0
# A lone disc with no more than this mean misfit leaves nothing to explain.
_SPOTLESS = 0.25
_SAME_PLACE_MM = 0.9


@dataclass(frozen=True, eq=False)
class Trial:
    """A change that was tried. `again` makes it anew, since `rival` may date from before changes further off."""

    rival: Rival
    again: Callable[[], Rival]

    @property
    def margin(self) -> float:
        return self.rival.margin


class Search:
    """Tries small changes until none helps. What was tried round a disc stands until something near it changes."""

    def __init__(self, patch: Patch, look: Look, start: Discs | None = None) -> None:
        self.patch = patch
        self.fitter = Fitter(Samples.of(patch, look), look)
        self._squidgers = covered_squidgers(patch, self.fitter)
        self.removals: dict[int, Trial] = {}
        self.resizings: dict[int, Trial] = {}
        self.flips: dict[tuple[int, int], Trial] = {}
        self.additions: list[Trial] = []
        self.pardoned: list[int] = []
        """Discs that hardly look like winks, but count as winks because the set lacks them."""
        self._places = np.zeros((0, 3), np.float32)
        self._tried: dict[tuple[object, ...], Rival] = {}
        self.guess = Guess(
            self.fitter, self.fitter.fit(peeled(patch, self.fitter) if start is None else start, steps=6)
        )
        self._descend(free=True)

    @property
    def discs(self) -> Discs:
        return self.guess.discs

    @cached_property
    def _dense(self) -> Samples:
        return Samples.of(self.patch, self.fitter.look, thinned=False)

    def insist(self, rival: Rival) -> None:
        """Take a change that the set demands. Only the order of the discs is then open."""
        self.guess = self.guess.moved_to(rival.discs)
        self._descend(free=False)

    def _descend(self, free: bool) -> None:
        for _ in range(8 + 4 * len(self.discs)):
            better = next((rival for rival in self._rivals(free) if rival.margin < -_SMALLEST_GAIN), None)
            if better is None:
                return
            self.guess = self.guess.moved_to(better.discs)
        # It is going round in circles. The margins, some of them negative, are still wanted.
        list(self._rivals(free))

    def _rivals(self, free: bool) -> Iterator[Rival]:
        self.removals, self.resizings, self.flips, self.additions = {}, {}, {}, []
        guess, discs = self.guess, self.discs
        for squidger in self._squidgers if free else ():
            yield self._try(squidger.values[None], guess.absorbed, squidger).rival
        for index in reversed(range(len(discs))):
            self.removals[index] = self._try(discs.values[[index]], guess.removed, index)
            yield from [self.removals[index].rival] * free
        for upper, lower in np.argwhere((discs.overlaps_mm > 0) & discs.above).tolist():
            trial = self._try(discs.values[[upper, lower]], guess.flipped, upper, lower)
            self.flips[upper, lower] = self.flips[lower, upper] = trial
            yield trial.rival
        for index in range(len(discs)):
            self.resizings[index] = self._try(discs.values[[index]], guess.resized, index)
            yield from [self.resizings[index].rival] * free
        if free:
            self.additions = list(self._additions())
            yield from sorted((trial.rival for trial in self.additions), key=lambda rival: rival.margin)

    def _additions(self) -> Iterator[Trial]:
        painting = self.guess.painting
        is_spotless = len(self.discs) == 1 and painting.misfits.sum() < _SPOTLESS * painting.samples.table[WEIGHT].sum()
        proposals = [] if is_spotless else from_misfit(self.patch, Painting(self.discs, self._dense), self.fitter)
        for proposal in proposals[: 3 + len(self.discs) // 2]:
            yield (trial := self._try(proposal.values[None], self.guess.added, proposal))
            if trial.margin < -DISC_COST:
                return
        for index in range(len(self.discs)):
            yield self._try(self.discs.values[[index]], self.guess.split, index)

    def _try(self, values: Floats, method: Callable[..., Rival], *arguments: object) -> Trial:
        change = partial(method, *arguments)
        near = self.discs.near(values, 0.0)
        places = (*map(self._place, values), *map(self._place, self.discs.values[near]))
        key = (method.__name__, places, self.discs.above[near][:, near].tobytes())
        if key not in self._tried or self._tried[key].margin < -_SMALLEST_GAIN:
            self._tried[key] = change()
        return Trial(self._tried[key], change)

    def _place(self, values: Floats) -> int:
        """A number for an outline, which stays the same while it hardly moves."""
        known = np.flatnonzero(np.abs(self._places - values[OUTLINE]).max(axis=1) < _SAME_PLACE_MM)
        if len(known):
            return int(known[0])
        self._places = np.vstack([self._places, values[OUTLINE]])
        return len(self._places) - 1
