"""Paint a guess at a pile, and compare it with the picture. Costs add up like a chi-squared."""

from functools import cached_property
from typing import cast

import numpy as np

from winkeye.calibration.light import Floats
from winkeye.calibration.palette import GLOSS
from winkeye.rules.equipment import WINK_THICKNESS_MM
from winkeye.vision.piles.discs import (
    CAST,
    CENTRE,
    COLUMNS,
    DARKNESS,
    HALO,
    RADIUS,
    RIM,
    SHADE,
    SHEEN,
    SQUASH,
    TILT,
    Discs,
)
from winkeye.vision.piles.samples import CHANNELS, IS_LUMA, SHARPNESS, TRUST, VALUE, WEIGHT, Samples, X, Y

# Residuals beyond this many squared deviations grow only slowly, so that a glint or a printed mark can't steer a fit.
_OUTLIER = 6.0
# Below this lean, a wink's edge doesn't show, and nor does a slight tilt.
_OBLIQUE = 0.2
# A wink's edge is rounded, so from the side it adds less than half its thickness to the outline.
_EDGE_MM = 0.3 * WINK_THICKNESS_MM
_RIM_MM = 1.0
_PENUMBRA_MM = 0.1
# Rounds off the corner that the length of a squash has at zero.
_LEAST_SQUASH_MM = 0.1
_SHEEN_PER_MM = 0.1


class Painting:
    """Discs painted at some samples. Arrays have a row for each disc and a column for each sample."""

    def __init__(self, discs: Discs, samples: Samples) -> None:
        self.discs, self.samples = discs, samples
        self.is_luma = samples.table[IS_LUMA]
        self._columns = discs.values.T[:, :, None]
        self._above = discs.above.astype(np.float32)
        self._outline()
        self._layer()
        self._colour()
        self.residuals = samples.table[VALUE] - self._unshaded + self._shadows.sum(axis=0)
        self._outlying = np.square(self.residuals * samples.table[TRUST]) / _OUTLIER

    def _outline(self) -> None:
        """How far inside each disc each sample is."""
        columns, table = self._columns, self.samples.table
        (centre_x, centre_y), (squash_cosine, squash_sine) = columns[CENTRE], columns[SQUASH]
        self._x, self._y = table[X] - centre_x, table[Y] - centre_y
        distance = np.sqrt(self._x * self._x + self._y * self._y + 1e-6)
        nx, ny = self.nx, self.ny = self._x / distance, self._y / distance
        self._cosine, self._sine = nx * nx - ny * ny, 2 * nx * ny
        self.squash_mm = np.sqrt(squash_cosine**2 + squash_sine**2 + _LEAST_SQUASH_MM**2)
        mean_radius = columns[RADIUS] + _LEAST_SQUASH_MM - self.squash_mm
        self.inside_mm = mean_radius - distance + squash_cosine * self._cosine + squash_sine * self._sine
        lean_x, lean_y = self.samples.patch.lean.tolist()
        self._facing = nx * lean_x + ny * lean_y if lean_x**2 + lean_y**2 > _OBLIQUE**2 else None
        if self._facing is not None:
            # Seen from the side, a raised part of a wink leans away from the camera.
            rise_x, rise_y = columns[TILT] * columns[RADIUS]
            self.inside_mm += self._facing * (rise_x * nx + rise_y * ny) + np.abs(self._facing) * _EDGE_MM

    def _layer(self) -> None:
        """The share of each sample that each disc, and the felt, contributes."""
        halo_mm = self._columns[HALO] * (1 - self.is_luma)
        self.cover = _logistic((self.inside_mm + halo_mm) * self.samples.table[SHARPNESS])
        self.clear = 1 - self.cover
        log_clear = np.log(self.clear)
        shares, felt = np.exp(self._above.T @ log_clear) * self.cover, np.exp(log_clear.sum(axis=0))
        # Where a cycle overlaps itself, nothing is on top.
        scale = 1 / (shares.sum(axis=0) + felt + 1e-9)
        self.shares, self.felt = shares * scale, felt * scale

    def _colour(self) -> None:
        columns, table = self._columns, self.samples.table
        (sheen_x, sheen_y), (cast_x, cast_y) = columns[SHEEN] * _SHEEN_PER_MM, columns[CAST]
        plain, felt = self.discs.values[:, SHADE] @ table[CHANNELS], self.felt * self.is_luma
        self._gloss = GLOSS[0] * self.is_luma - plain
        self._rim = _logistic((_RIM_MM - self.inside_mm) * table[SHARPNESS]) * columns[SHADE][0] * self.is_luma
        faces = plain + (sheen_x * self._x + sheen_y * self._y) * self._gloss - self._rim * columns[RIM]
        self._parts = self.shares * faces
        self._unshaded = self._parts.sum(axis=0) + felt
        # A wink's shadow falls on whatever is beneath it. Between winks of one colour it is all there is to see.
        self._beneath = self._above @ self._parts + felt
        self._softness_mm = 1 / float(table[SHARPNESS].max(initial=1)) + _PENUMBRA_MM
        self._fringe = _logistic((self.inside_mm + cast_x * self.nx + cast_y * self.ny) / self._softness_mm)
        self._shadowed = self._fringe * self._beneath
        self._shadows = self._shadowed * columns[DARKNESS]

    @cached_property
    def costs(self) -> Floats:
        return cast(Floats, np.log1p(self._outlying) * self.samples.table[WEIGHT] * _OUTLIER)

    @property
    def weights(self) -> Floats:
        """For least squares, such that a step lessens the costs."""
        return cast(Floats, np.square(self.samples.table[TRUST]) * self.samples.table[WEIGHT] / (1 + self._outlying))

    def edge_derivatives(self, count: int) -> Floats:
        """How each sample changes as the edge of each of the first `count` discs moves outward."""
        mine = np.s_[:count]
        lower = self._beneath[mine] - self._unshaded * (self._above[mine] @ self.shares + self.felt)
        own = self.clear[mine] * (self._parts[mine] - self.shares[mine] * self._unshaded)
        jacobian = (own - self.cover[mine] * (lower - self._shadows[mine])) * self.samples.table[SHARPNESS]
        return cast(Floats, jacobian + self._shadow_derivatives(count))

    def jacobian(self, count: int) -> Floats:
        """How each sample changes with each value of the first `count` discs: shape (count, columns, samples)."""
        mine = np.s_[:count]
        edge, shares, outward = self.edge_derivatives(count), self.shares[mine], (self.nx[mine], self.ny[mine])
        jacobian = np.empty((count, TILT.start if self._facing is None else COLUMNS, len(self.felt)), np.float32)

        def pair(columns: slice, size: Floats, directions: tuple[Floats, Floats]) -> None:
            for column, direction in enumerate(directions, columns.start):
                np.multiply(size, direction, out=jacobian[:, column])

        pair(CENTRE, edge, outward)
        jacobian[:, RADIUS] = edge
        np.multiply(shares[:, None], self.samples.table[CHANNELS], out=jacobian[:, SHADE])
        pair(SHEEN, shares * self._gloss[mine] * _SHEEN_PER_MM, (self._x[mine], self._y[mine]))
        np.negative(self._shadowed[mine], out=jacobian[:, DARKNESS])
        pair(CAST, self._shadow_derivatives(count), outward)
        np.multiply(shares, -self._rim[mine], out=jacobian[:, RIM])
        np.multiply(edge, 1 - self.is_luma, out=jacobian[:, HALO])
        cosine, sine = self._columns[SQUASH, mine] / self.squash_mm[mine]
        pair(SQUASH, edge, (self._cosine[mine] - cosine, self._sine[mine] - sine))
        if self._facing is not None:
            pair(TILT, edge * self._facing[mine] * self._columns[RADIUS, mine], outward)
        return jacobian

    def _shadow_derivatives(self, count: int) -> Floats:
        return cast(Floats, self._shadows[:count] * (self._fringe[:count] - 1) / self._softness_mm)


def _logistic(values: Floats) -> Floats:
    """Never quite 0 or 1, so that it has a logarithm."""
    return cast(Floats, np.tanh(values * 0.5) * 0.49999 + 0.5)
