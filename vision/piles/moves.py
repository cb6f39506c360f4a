"""The small moves that may improve a guess at a pile, each fitted and weighed against the guess."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from winkeye.calibration.light import Floats
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.piles.discs import CENTRE, NO_WINK, RADIUS, Discs, Indices, row_of
from winkeye.vision.piles.first_guess import are_rivals, face_of
from winkeye.vision.piles.fitting import Fitter
from winkeye.vision.piles.painting import Painting
from winkeye.vision.piles.priors import prior_cost
from winkeye.vision.piles.samples import REACH_MM, WEIGHT

# A change that starts out this much worse is not worth fitting.
_HOPELESS = 300.0
_BEYOND_QUESTION = 1e5
_CLOSE_RACE = 3.0
# That of about 8 mm² of samples.
_PLAIN_WEIGHT = 10.0
# A disc with less chance than this is painted only if some of its colour is left over.
_WORTH_PAINTING, _LEAST_SLIVER_MM2 = 0.25, 3.0
_MOST_OF_A_FACE_MM2 = 110.0
_LIKELY = 0.6
_SLIGHT_OVERLAP_MM = 4.0
# The mean cost of a sample in a good painting.
_USUAL_COST = 0.6
# What a disc must save in a painting to be believed.
_DISC_COST = 30.0

# A painting's errors are alike from sample to sample, so its evidence grows ever more slowly with its cost.
_PAINT_SCALE = 15.0
_PAINT_WEIGHT = 2.0
# One disc more always has something to explain, such as a shadow or a glint.
_PAINT_WEIGHT_FOR_A_DISC = 1.6
_PRESENCE_WEIGHT = 1.0
# From the side, heights shift the outlines in ways that the finder has learnt and a painting leaves out.
_ORDER_WEIGHT, _ORDER_WEIGHT_PER_LEAN = 0.35, 0.6
# The finder's chances and log odds are not to be trusted beyond these.
_LEAST_CHANCE = 0.015
_SUREST_FACT = 5.0
_BOTH_SIZES = 0.07


@dataclass(frozen=True, eq=False)
class Rival:
    """An explanation that differs from a guess in one respect. Each figure is how much that tells against it."""

    discs: Discs
    paint: float = 0.0
    """The cost of its painting, like a chi-squared."""
    presence: float = 0.0
    """The finder's log odds for its discs."""
    order: float = 0.0
    """The finder's log odds for which are covered, and which cover."""
    paint_weight: float = _PAINT_WEIGHT

    @property
    def margin(self) -> float:
        """The log odds against it."""
        return self.paint_weight * self.paint_evidence + _PRESENCE_WEIGHT * self.presence + self.order

    @property
    def paint_evidence(self) -> float:
        return math.asinh(self.paint / _PAINT_SCALE)


def beyond_question(discs: Discs) -> Rival:
    """For a move that isn't tried, since so much speaks against it."""
    return Rival(discs, paint=_BEYOND_QUESTION)


class Guess:
    def __init__(self, fitter: Fitter, discs: Discs) -> None:
        self.fitter, self.discs = fitter, discs
        self.painting = Painting(discs, fitter.samples)
        self._prior_cost = prior_cost(discs, fitter.appearance)
        self._presence, self._order = _finders_support(discs)

    def moved_to(self, discs: Discs) -> "Guess":
        disturbed = np.flatnonzero(discs.near(_difference(self.discs, discs), -1.0))
        return Guess(self.fitter, self.fitter.fit(discs, disturbed, steps=2))

    def weighed(self, discs: Discs) -> Rival:
        """Only the part of the patch that differs is painted again."""
        changed = _difference(self.discs, discs)
        chosen = self.fitter.samples.around(changed)
        painting = Painting(discs.only(discs.near(changed, 2 * REACH_MM)), self.fitter.samples.only(chosen))
        before, after = float(self.painting.costs[chosen].sum()), float(painting.costs.sum())
        # Evidence counts for less where even the better painting is rough.
        roughness = max(1.0, min(before, after) / (float(painting.samples.table[WEIGHT].sum()) + 1) / _USUAL_COST)
        prior = (
            prior_cost(discs, self.fitter.appearance) - self._prior_cost + _DISC_COST * (len(discs) - len(self.discs))
        )
        return self.unpainted(discs, (after - before) / roughness + prior)

    def flipped(self, upper: int, lower: int) -> Rival:
        discs = self.discs
        lens = self.painting.shares[upper] * self.painting.cover[lower]
        # From the side, a wink that rests on another's edge may seem to lie behind it.
        is_deep = discs.overlaps_mm[upper, lower] > _SLIGHT_OVERLAP_MM * 2 * np.hypot(*self.fitter.samples.patch.lean)
        if is_deep and discs.rows[upper] != discs.rows[lower] and self._is_plain(lens * (lens > 0.7)):
            return beyond_question(discs)
        touching = (discs.overlaps_mm[[upper, lower]] > 0).all(axis=0)
        between = np.flatnonzero(discs.above[upper] & discs.above[:, lower] & touching)
        trials = [discs.putting([lower], [upper, *between])]
        if len(between):
            trials += [discs.putting([lower, *between], [upper]), discs.putting([lower], [upper])]
        rival = _cheapest(*map(self.weighed, trials))
        slight = discs.squops[:, lower] & (discs.overlaps_mm[lower] < _SLIGHT_OVERLAP_MM)
        if (lens.sum() > 0.5 and rival.paint < _HOPELESS) or slight[upper]:
            rival = self._fitted(rival.discs, np.array([upper, lower]))
        if slight[upper] and slight.sum() > 1:
            # A wink may rest by its edge on two others at once.
            rival = _cheapest(
                rival, self._fitted(discs.putting([lower], np.flatnonzero(slight)), _neighbours(discs, lower))
            )
        return rival

    def removed(self, index: int) -> Rival:
        discs, shares = self.discs, self.painting.shares[index]
        has_twin = (discs.rows[discs.overlaps_mm[index] > 3] == discs.rows[index]).any()
        disc = discs.detections[index]
        # The finder may be unsure of a disc's size or centre, and still sure that its colour is there.
        is_found = disc.chance > 0.7 or self._unexplained_mm2(disc, discs.without(index)) > _MOST_OF_A_FACE_MM2
        if is_found and not has_twin and self._is_plain(shares * (shares > 0.9), 3):
            return beyond_question(discs)
        near = _neighbours(discs, index)[1:]
        if self._is_no_matter_for_paint(disc):
            return self.unpainted(discs.without(index))
        rival = self.weighed(discs.without(index))
        return self._fitted(rival.discs, near - (near > index)) if len(near) and rival.paint < _HOPELESS else rival

    def replaced(self, index: int, disc: Detection) -> Rival:
        changed = self.discs.changing(index, self._values(disc), disc)
        newly_met = np.flatnonzero((changed.overlaps_mm[index] > 0) & (self.discs.overlaps_mm[index] <= 0))
        return self._fitted(changed.putting(newly_met, [index]), _neighbours(self.discs, index))

    def added(self, disc: Detection) -> Rival:
        """At whichever depth it fits best, among the discs that it overlaps."""
        discs, values = self.discs, self._values(disc)
        if self._is_no_matter_for_paint(disc):
            return self.unpainted(discs.adding(values, disc, False))
        if disc.chance < _WORTH_PAINTING and self._unexplained_mm2(disc, discs) < _LEAST_SLIVER_MM2:
            return self.unpainted(discs.adding(values, disc, False), _HOPELESS / 2)
        depth = discs.above.sum(axis=0)
        levels = np.unique(depth[discs.near(values[None], 0.0)])[-2:]
        rival = _cheapest(
            *(self.weighed(discs.adding(values, disc, depth >= level)) for level in (*levels, len(discs)))
        )
        near = _neighbours(rival.discs, len(discs))
        # It may start badly only because its neighbours have stretched to make up for it.
        if rival.paint < _HOPELESS or self.weighed(self.fitter.relaxed(rival.discs, near)).paint < _HOPELESS:
            return self._fitted(rival.discs, near)
        return rival

    def unpainted(self, discs: Discs, paint: float = 0.0) -> Rival:
        """By the finder's word alone."""
        presence, order = _finders_support(discs)
        weight = _ORDER_WEIGHT + _ORDER_WEIGHT_PER_LEAN * math.hypot(*self.fitter.samples.patch.lean)
        paint_weight = _PAINT_WEIGHT if len(discs) == len(self.discs) else _PAINT_WEIGHT_FOR_A_DISC
        return Rival(discs, paint, self._presence - presence, weight * (self._order - order), paint_weight)

    def _is_no_matter_for_paint(self, disc: Detection) -> bool:
        """On a fingertip or a printed spot, any disc paints better than bare felt does."""
        others = (other for other in self.discs.detections if other is not disc and other.chance > _LIKELY)
        is_alone = all(math.dist(disc.apparent_mm, o.apparent_mm) > disc.radius_mm + o.radius_mm for o in others)
        return disc.chance < _LIKELY and is_alone

    def _unexplained_mm2(self, disc: Detection, discs: Discs) -> float:
        """How much of its colour the finder sees within it, and outside the discs that have that colour."""
        patch, row = self.fitter.samples.patch, row_of(disc.colour)
        spare = patch.window.distance_mm(disc.apparent_mm) < disc.radius_mm + 1
        for values in discs.values[discs.rows == row]:
            spare &= patch.window.distance_mm(values[CENTRE]) > values[RADIUS] + 0.5
        return float(patch.faces[row][spare].sum()) / patch.window.px_per_mm**2

    def _values(self, disc: Detection) -> Floats:
        return self.fitter.usual_values(disc, face_of(self.fitter.samples.patch, disc)[0])

    def _is_plain(self, part: Floats, times: float = 1) -> bool:
        """Whether enough of a part shows, and is painted well enough, that no other colour could be there."""
        weight = float(part @ self.painting.samples.table[WEIGHT])
        return weight > times * _PLAIN_WEIGHT and float(part @ self.painting.costs) < weight

    def _fitted(self, discs: Discs, free: Indices) -> Rival:
        rival = self.weighed(self.fitter.fit(self.fitter.relaxed(discs, free), free))
        if 0 < rival.margin < _CLOSE_RACE:
            # The guess has had longer to settle, which in a close race is an unfair start.
            rival = _cheapest(rival, self.weighed(self.fitter.fit(rival.discs, free)))
        return rival


def _finders_support(discs: Discs) -> tuple[float, float]:
    """The log odds that these discs are there, and that the same ones are covered and cover as in the guess."""
    chance, covered, covering = np.reshape([(d.chance, d.covered, d.covering) for d in discs.detections], (-1, 3)).T
    for first, second in combinations(range(len(discs)), 2):
        if discs.rows[first] == discs.rows[second] and are_rivals(discs.detections[first], discs.detections[second]):
            # The finder gives a sliver both sizes when it can't tell, which doesn't make two winks of it.
            lesser = min(first, second, key=lambda index: chance[index])
            chance[lesser] = min(chance[lesser], _BOTH_SIZES)
    chance = chance.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    facts = np.array([covered, covering]).clip(-_SUREST_FACT, _SUREST_FACT)
    squops = discs.squops
    surprise = np.logaddexp(0, np.where([squops.any(axis=0), squops.any(axis=1)], -facts, facts))
    return float(np.log(chance / (1 - chance)).sum()), -float((surprise * (discs.rows != NO_WINK)).sum())


def _cheapest(*rivals: Rival) -> Rival:
    return min(rivals, key=lambda rival: rival.margin)


def _neighbours(discs: Discs, index: int) -> Indices:
    """The disc, and the few that it overlaps most."""
    overlaps = discs.overlaps_mm[index]
    closest = np.argsort(-overlaps)[:3]
    return np.array([index, *closest[overlaps[closest] > 0]])


def _difference(old: Discs, new: Discs) -> Floats:
    """The values of the discs that are in one guess and not the other, or that changed their order."""
    same = (old.values[:, None] == new.values).all(axis=-1)
    kept_old, kept_new = np.nonzero(same)
    turned = old.above[kept_old][:, kept_old] & ~new.above[kept_new][:, kept_new]
    turned &= old.overlaps_mm[kept_old][:, kept_old] > -1
    gone, come = old.values[~same.any(axis=1)], new.values[~same.any(axis=0)]
    return np.vstack([gone, come, old.values[kept_old[turned.any(axis=1)]]])
