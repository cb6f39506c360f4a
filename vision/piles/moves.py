"""The small changes that may improve a guess at a pile, each fitted and weighed against the guess."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from winkeye.calibration.light import Floats
from winkeye.vision.piles.discs import CENTRE, RADIUS, SHADE, SQUASH, WINK_RADII_MM, DiscKind, Discs, Indices
from winkeye.vision.piles.fitting import Fitter
from winkeye.vision.piles.painting import Painting
from winkeye.vision.piles.priors import oddness
from winkeye.vision.piles.proposals import Proposal
from winkeye.vision.piles.samples import CHANNELS, REACH_MM, WEIGHT

# What a disc must save to be believed.
DISC_COST = 30.0
# A change that starts out this much worse is not worth fitting.
_HOPELESS = 300.0
# The margin of a change that isn't tried, since so much that is painted well speaks against it.
_BEYOND_QUESTION = 1000.0
# That of about 8 mm² of samples.
_PLAIN_WEIGHT = 10.0
_CLOSE_RACE = 45.0
_SLIGHT_OVERLAP_MM = 4.0
_STRETCHED_MM = 0.4
# The mean misfit of a sample in a good painting.
_USUAL_MISFIT = 0.6


@dataclass(frozen=True, eq=False)
class Rival:
    """An explanation that differs from a guess in one respect, and costs `margin` more."""

    discs: Discs
    margin: float


class Guess:
    def __init__(self, fitter: Fitter, discs: Discs) -> None:
        self.fitter, self.discs = fitter, discs
        self.painting = Painting(discs, fitter.samples)
        self.rows = fitter.look.palette.distances(discs.values[:, SHADE]).argmin(axis=0)
        """Each disc's row of the palette."""
        self._oddness = oddness(discs, fitter.look)

    @cached_property
    def misfits(self) -> Floats:
        """The mean misfit of the samples that each disc shows."""
        shares = self.painting.shares
        return cast(Floats, shares @ self.painting.misfits / (shares @ self.painting.samples.table[WEIGHT] + 1e-6))

    def moved_to(self, discs: Discs) -> "Guess":
        disturbed = np.flatnonzero(discs.near(_difference(self.discs, discs), -1.0))
        return Guess(self.fitter, self.fitter.fit(discs, disturbed, steps=2))

    def weighed(self, discs: Discs) -> Rival:
        """Only the part of the patch that differs is painted again."""
        changed = _difference(self.discs, discs)
        chosen = self.fitter.samples.around(changed)
        painting = Painting(discs.only(discs.near(changed, 2 * REACH_MM)), self.fitter.samples.only(chosen))
        before, after = float(self.painting.misfits[chosen].sum()), float(painting.misfits.sum())
        # Evidence counts for less where even the better painting is rough.
        roughness = max(1.0, min(before, after) / (float(painting.samples.table[WEIGHT].sum()) + 1) / _USUAL_MISFIT)
        odder = (
            oddness(discs, self.fitter.look)
            - self._oddness
            + DISC_COST * self.fitter.look.caution * (len(discs) - len(self.discs))
        )
        return Rival(discs, (after - before) / roughness + odder)

    def flipped(self, upper: int, lower: int) -> Rival:
        discs = self.discs
        lens = self.painting.shares[upper] * self.painting.cover[lower]
        if lens.sum() < 0.5:
            return Rival(discs, 0.0)
        if self.rows[upper] != self.rows[lower] and self._is_plain(lens * (lens > 0.7)):
            return Rival(discs, _BEYOND_QUESTION)
        touching = (discs.overlaps_mm[[upper, lower]] > 0).all(axis=0)
        between = np.flatnonzero(discs.above[upper] & discs.above[:, lower] & touching)
        trials = [discs.putting([lower], [upper, *between])]
        if len(between):
            trials += [discs.putting([lower, *between], [upper]), discs.putting([lower], [upper])]
        rival = _cheapest(*map(self.weighed, trials))
        slight = (
            (discs.overlaps_mm[lower] > 0) & (discs.overlaps_mm[lower] < _SLIGHT_OVERLAP_MM) & discs.above[:, lower]
        )
        if rival.margin < _HOPELESS or slight[upper]:
            rival = self._fitted(rival.discs, np.array([upper, lower]))
        if slight[upper] and slight.sum() > 1:
            # A wink may rest by its edge on two others at once.
            rival = _cheapest(
                rival, self._fitted(discs.putting([lower], np.flatnonzero(slight)), _neighbours(discs, lower))
            )
        return rival

    def removed(self, index: int) -> Rival:
        discs = self.discs
        near = _neighbours(discs, index)[1:]
        shares = self.painting.shares[index]
        if not self._has_twin(index) and self._is_plain(shares * (shares > 0.9), 3):
            return Rival(discs, _BEYOND_QUESTION)
        free = near - (near > index)
        rival = self.weighed(discs.without(index))
        if len(near) and rival.margin < _HOPELESS:
            rival = self._fitted(rival.discs, free)
        twins = near[(self.rows[near] == self.rows[index]) & (discs.overlaps_mm[index, near] > 7)]
        for twin in twins[discs.kinds[twins] >= discs.kinds[index]][:1]:
            # One disc may do the work of two, if it lies as high as either.
            values, kind = discs.values[twin].copy(), int(discs.kinds[twin])
            if kind == discs.kinds[index]:
                values[CENTRE] = discs.values[[index, twin], CENTRE].mean(axis=0)
                kind = max(kind, DiscKind.LARGE if discs.overlaps_mm[index, twin] < 13 else DiscKind.SMALL)
            lower = np.flatnonzero(discs.above[index] & (np.arange(len(discs)) != twin))
            merged = discs.changing(twin, values, kind).putting([twin], lower).without(index)
            rival = _cheapest(rival, self._fitted(merged, free))
        return rival

    def resized(self, index: int) -> Rival:
        discs, painting = self.discs, self.painting
        kind, values = discs.kinds[index], discs.values[index].copy()
        outline = painting.shares[index] * painting.clear[index] * painting.is_luma
        outward = np.array([outline @ painting.nx[index], outline @ painting.ny[index]]) / (outline.sum() + 1e-6)
        swell = values[RADIUS] - self.fitter.look.swell_mm - WINK_RADII_MM[min(kind, DiscKind.LARGE)]
        whole = np.hypot(*outward) < 0.45 and discs.showing[1][index] > np.pi * values[RADIUS]
        round_ = painting.squash_mm[index, 0] < _STRETCHED_MM and (
            abs(swell) < 0.5 or (kind == DiscKind.SQUIDGER and swell > 3)
        )
        if whole and round_ and not self._has_twin(index):
            return Rival(discs, _BEYOND_QUESTION)
        other = DiscKind.LARGE if kind != DiscKind.LARGE else DiscKind.SQUIDGER if swell > 0.5 else DiscKind.SMALL
        # The arc that shows stays where it is.
        values[CENTRE] -= outward * (other.radius_mm - values[RADIUS])
        values[RADIUS] = other.radius_mm
        rival = self._with_size(index, values, other)
        if other is not DiscKind.SQUIDGER and 0 < rival.margin < 3 * _HOPELESS and len(_neighbours(discs, index)) > 2:
            # With several arcs showing, there is no telling which to keep, so the picture's edges are asked.
            values[CENTRE] = self.fitter.samples.patch.roundest(other.radius_mm, discs.values[index, CENTRE], 4.5)
            if np.hypot(*(values - rival.discs.values[index])[CENTRE]) > 1.5:
                rival = _cheapest(rival, self._with_size(index, values, other))
        return rival

    def _with_size(self, index: int, values: Floats, kind: DiscKind) -> Rival:
        changed = self.discs.changing(index, values, kind)
        newly_met = np.flatnonzero((changed.overlaps_mm[index] > 0) & (self.discs.overlaps_mm[index] <= 0))
        return self._fitted(changed.putting(newly_met, [index]), _neighbours(self.discs, index), steps=5)

    def recoloured(self, index: int, row: int) -> Rival:
        values = self.discs.values[index].copy()
        values[SHADE] = self.fitter.look.palette.shades[row]
        return self.weighed(self.discs.changing(index, values, self.discs.kinds[index]))

    def added(self, proposal: Proposal) -> Rival:
        """At whichever depth it fits best, among the discs that it overlaps."""
        discs = self.discs
        depth = discs.above.sum(axis=0)
        levels = np.unique(depth[discs.near(proposal.values[None], 0.0)])
        trials = [discs.adding(proposal.values, proposal.kind, over=depth >= level) for level in (*levels, len(discs))]
        added = _cheapest(*map(self.weighed, trials)).discs
        rival = self._fitted(added, _neighbours(added, len(discs)), steps=6)
        # It may show that a disc of its colour was too large, having covered for both.
        row = self.fitter.look.palette.distances(proposal.values[None, SHADE]).argmin()
        twins = (added.overlaps_mm[-1, :-1] > 5) & (discs.kinds > DiscKind.SMALL) & (self.rows == row)
        for twin in np.flatnonzero(twins).tolist() if rival.margin < _HOPELESS else ():
            smaller, kind = discs.values[twin].copy(), DiscKind(discs.kinds[twin] - 1)
            away = smaller[CENTRE] - proposal.values[CENTRE]
            smaller[CENTRE] += 3 * away / (np.hypot(*away) + 1e-3)
            split = added.changing(twin, smaller, kind)
            rival = _cheapest(rival, self._fitted(split, np.array([twin, len(discs)]), steps=5))
        # Or that a disc has spread over it, having nothing else to explain it with.
        host = int(added.overlaps_mm[-1].argmax())
        if added.overlaps_mm[-1, host] > 9 and self.rows[host] != row and rival.margin > -DISC_COST:
            towards = self._towards(host, proposal.values[SHADE])
            values = proposal.values.copy()
            values[CENTRE] = discs.values[host, CENTRE] + towards * (discs.values[host, RADIUS] - values[RADIUS] + 0.5)
            rival = _cheapest(rival, self._slid_under(host, values, proposal.kind, -2.0 * towards))
        return rival

    def absorbed(self, squidger: Proposal) -> Rival:
        """One squidger in place of the discs of its colour that lie within it."""
        discs, values = self.discs, squidger.values
        row = self.fitter.look.palette.distances(values[None, SHADE]).argmin()
        reach_mm = np.linalg.norm(discs.values[:, CENTRE] - values[CENTRE], axis=1) + discs.values[:, RADIUS]
        rest = discs.only((self.rows != row) | (reach_mm > values[RADIUS] + 3))
        if len(rest) > len(discs) - 2:
            return Rival(discs, _BEYOND_QUESTION)
        added = rest.adding(values, DiscKind.SQUIDGER, over=False)
        return self._fitted(added, _neighbours(added, len(rest)), steps=6)

    def split(self, index: int) -> Rival:
        """A disc that is stretched or swollen may be two of one colour, nearly on top of each other."""
        discs, painting = self.discs, self.painting
        values, kind = discs.values[index], DiscKind(discs.kinds[index])
        swell = values[RADIUS] - self.fitter.look.swell_mm - kind.radius_mm
        slim = kind is DiscKind.SQUIDGER and swell < 2.5
        if not (slim or (kind is not DiscKind.SQUIDGER and swell + painting.squash_mm[index, 0] > _STRETCHED_MM)):
            return Rival(discs, _BEYOND_QUESTION)
        angle = np.arctan2(values[SQUASH][1], values[SQUASH][0]) / 2
        rivals = []
        for along in np.array([[1], [-1]]) * (np.cos(angle), np.sin(angle)):
            host = discs.changing(index, values, min(kind, DiscKind.LARGE))
            twin = values.copy()
            twin[CENTRE] += along * (1.3 + 4 * slim)
            rivals.append(self._slid_under(index, twin, DiscKind.SMALL if slim else kind, -1.3 * along, host))
            if kind is DiscKind.LARGE and painting.squash_mm[index, 0] > 0.6:
                twin = values.copy()
                twin[CENTRE] += 3.2 * along
                rivals.append(
                    self._slid_under(
                        index, twin, DiscKind.SMALL, -3.2 * along, discs.changing(index, values, DiscKind.SMALL)
                    )
                )
        return _cheapest(*rivals)

    def is_nested(self, index: int) -> bool:
        """Mostly covered by a disc of its own colour."""
        discs = self.discs
        over_it = discs.above[:, index] & (self.rows == self.rows[index])
        return bool((discs.overlaps_mm[index, over_it] > 1.3 * discs.values[index, RADIUS]).any())

    def _has_twin(self, index: int) -> bool:
        return bool((self.rows[self.discs.overlaps_mm[index] > 3] == self.rows[index]).any())

    def _is_plain(self, part: Floats, times: float = 1) -> bool:
        """Whether enough of a part shows, and is painted well enough, that no other colour could be there."""
        weight = float(part @ self.painting.samples.table[WEIGHT])
        return weight > times * _PLAIN_WEIGHT and float(part @ self.painting.misfits) < weight

    def _towards(self, index: int, shade: Floats) -> Floats:
        """The side of a disc on which the picture has more of a shade than the painting has."""
        painting = self.painting
        wanted = (shade - self.discs.values[index, SHADE]) @ painting.samples.table[CHANNELS]
        pull = np.maximum(painting.residuals * wanted, 0) * painting.cover[index] * painting.samples.table[WEIGHT]
        side = np.array([pull @ painting.nx[index], pull @ painting.ny[index]])
        return cast(Floats, side / (np.hypot(*side) + 1e-9))

    def _slid_under(
        self, host: int, values: Floats, kind: DiscKind, shift_mm: Floats, discs: Discs | None = None
    ) -> Rival:
        discs = self.discs if discs is None else discs
        shifted = discs.values[host].copy()
        shifted[CENTRE] += shift_mm
        both = discs.changing(host, shifted, discs.kinds[host]).adding(values, kind, over=discs.above[host])
        return self._fitted(both, np.array([host, len(discs)]), steps=5)

    def _fitted(self, discs: Discs, free: Indices, steps: int = 4) -> Rival:
        rival = self.weighed(self.fitter.fit(self.fitter.relaxed(discs, free), free, steps))
        if 0 < rival.margin < _CLOSE_RACE:
            # The guess has had longer to settle, which in a close race is an unfair start.
            rival = _cheapest(rival, self.weighed(self.fitter.fit(rival.discs, free, 4)))
        return rival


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
