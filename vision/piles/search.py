"""Choose among a patch's detections, and find how much worse each other explanation is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from winkeye.rules.equipment import Colour
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.mat.patches import Patch
from winkeye.vision.piles.appearance import Appearance
from winkeye.vision.piles.discs import NO_WINK, SHADE, Discs
from winkeye.vision.piles.first_guess import are_rivals, first_guess
from winkeye.vision.piles.fitting import Fitter
from winkeye.vision.piles.moves import Guess, Rival
from winkeye.vision.piles.samples import Samples

_SMALLEST_GAIN = 0.25
# The finder sees one pile at a time, so it may misname a shade that the other winks in the picture make plain.
_MISNAMED_CHANCE = 0.2


@dataclass
class Effort:
    """How many more moves may be tried in a picture. A late game takes about a third of these."""

    moves: int = 400


@dataclass(frozen=True, eq=False)
class Trial:
    """A move that was tried. `again` makes it anew, since `rival` may date from before moves further off."""

    rival: Rival
    again: Callable[[], Rival]
    removes: Detection | None = None
    adds: Detection | None = None

    @property
    def margin(self) -> float:
        return self.rival.margin


class Search:
    """Tries small moves until none helps. What was tried round a disc stands until something near it changes."""

    def __init__(self, patch: Patch, appearance: Appearance, effort: Effort) -> None:
        self.patch, self._effort = patch, effort
        self.fitter = Fitter(Samples.of(patch, appearance), appearance)
        self.trials: list[Trial] = []
        """Those that remove a disc, add one or do both."""
        self.flips: dict[tuple[int, int], Trial] = {}
        self.is_cut_short = False
        self._tried: dict[tuple[object, ...], Rival] = {}
        self.guess = Guess(self.fitter, self.fitter.fit(first_guess(patch, self.fitter), steps=7))
        self._candidates = list(patch.detections)
        self._candidates += self._renamed()
        self._descend(free=True)
        # A disc that has been added since may be there for its outline, and have another colour.
        if renamed := self._renamed():
            self._candidates += renamed
            self._descend(free=True)

    @property
    def discs(self) -> Discs:
        return self.guess.discs

    def insist(self, rival: Rival) -> None:
        """Take a move that the set demands. Only the order of the discs is then open."""
        self.guess = self.guess.moved_to(rival.discs)
        self._descend(free=False)

    def _renamed(self) -> list[Detection]:
        nearest = self.fitter.appearance.palette.distances(self.discs.values[:, SHADE]).argmin(axis=0)
        misnamed = (
            replace(disc, colour=list(Colour)[row], chance=_MISNAMED_CHANCE)
            for disc, row, its_row in zip(self.discs.detections, nearest, self.discs.rows, strict=True)
            if its_row not in (row, NO_WINK)
        )
        offered = self._candidates
        return [
            new for new in misnamed if not any(old.colour is new.colour and are_rivals(new, old) for old in offered)
        ]

    def _descend(self, free: bool) -> None:
        for _ in range(2 + len(self.discs)):
            better = next((rival for rival in self._rivals(free) if rival.margin < -_SMALLEST_GAIN), None)
            if better is None:
                return
            self.guess = self.guess.moved_to(better.discs)
        # It is going round in circles. The margins, some of them negative, are still wanted.
        list(self._rivals(free))

    def _rivals(self, free: bool) -> Iterator[Rival]:
        self.trials, self.flips = [], {}
        guess, chosen = self.guess, self.discs.detections
        for upper, lower in np.argwhere(self.discs.squops).tolist():
            trial = self._try([chosen[upper], chosen[lower]], partial(guess.flipped, upper, lower))
            self.flips[upper, lower] = self.flips[lower, upper] = trial
            yield trial.rival
        moves: list[tuple[Detection | None, Detection | None, partial[Rival]]] = []
        moves += [(disc, None, partial(guess.removed, index)) for index, disc in reversed(list(enumerate(chosen)))]
        for new in (disc for disc in self._candidates if disc not in chosen):
            moves += [
                (old, new, partial(guess.replaced, n, new)) for n, old in enumerate(chosen) if are_rivals(old, new)
            ]
            moves.append((None, new, partial(guess.added, new)))
        for removes, adds, move in moves:
            trial = self._try([disc for disc in (removes, adds) if disc], move)
            self.trials.append(replace(trial, removes=removes, adds=adds))
            yield from [trial.rival] * free

    def _try(self, about: list[Detection], move: partial[Rival]) -> Trial:
        discs = self.discs
        near = discs.near(np.array([(*disc.apparent_mm, disc.radius_mm) for disc in about], np.float32), 0.0)
        key = (move.func.__name__, *about, discs.only(near).detections, discs.squops[near][:, near].tobytes())
        known = self._tried.get(key)
        if known is None or known.margin < -_SMALLEST_GAIN:
            self._effort.moves -= len(discs) > 1
            self.is_cut_short |= self._effort.moves <= 0 and len(discs) > 1
            # With no time to try it, it is as likely as not.
            self._tried[key] = move() if self._effort.moves > 0 else Rival(discs)
        return Trial(self._tried[key], move)
