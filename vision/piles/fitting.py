"""Move some discs until their painting agrees with the picture."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from winkeye.calibration.light import Floats
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.piles.appearance import Appearance
from winkeye.vision.piles.discs import CENTRE, COLUMNS, OUTLINE, RADIUS, SHADE, Discs, Indices
from winkeye.vision.piles.painting import Painting
from winkeye.vision.piles.priors import prior_terms
from winkeye.vision.piles.samples import REACH_MM, Samples

# For each column. A painting is nearly linear in its values only over about the width of a blurred edge.
_LONGEST_STEP = np.array([1.5, 1.5, 1, 0.3, 0.3, 0.3, 0.2, 0.2, 0.3, 1, 1, 0.3, 0.5, 0.5, 0.5, 0.1, 0.1], np.float32)
_SETTLED_MM = 0.1


@dataclass(frozen=True, eq=False)
class Fitter:
    samples: Samples
    appearance: Appearance

    def usual_values(self, disc: Detection, shade: Floats) -> Floats:
        values = self.appearance.usual.copy()
        values[CENTRE], values[SHADE] = disc.apparent_mm, shade
        values[RADIUS] += disc.radius_mm
        return values

    def relaxed(self, discs: Discs, indices: Indices) -> Discs:
        """Undo the stretching and shading by which some discs have made up for a wrong guess."""
        values = discs.values.copy()
        for index in indices:
            values[index] = self.usual_values(discs.detections[index], values[index, SHADE])
            values[index, CENTRE] = discs.values[index, CENTRE]
        return replace(discs, values=values)

    def fit(self, discs: Discs, free: Indices | None = None, steps: int = 4) -> Discs:
        """Gauss-Newton steps on the `free` discs, using only the samples and discs near them."""
        free = np.arange(len(discs)) if free is None else free
        if len(free) == 0:
            return discs
        near = discs.near(discs.values[free], 2 * REACH_MM)
        near[free] = False
        chosen = np.concatenate([free, np.flatnonzero(near)])
        local, samples = discs.only(chosen), self.samples
        if len(free) < len(discs):
            samples = samples.only(samples.around(discs.values[free]))
        for _ in range(steps):
            step = self._step(Painting(local, samples), len(free))
            local = replace(local, values=local.values + step)
            if np.abs(step[:, OUTLINE]).max() < _SETTLED_MM:
                break
        values = discs.values.copy()
        values[chosen] = local.values
        return replace(discs, values=values)

    def centre_covariance(self, painting: Painting) -> Floats:
        """In mm², with shape (N, N, 2, 2)."""
        count = len(painting.discs)
        inverse = np.linalg.inv(self._normal_equations(painting, count)[0])
        blocks = inverse.reshape(count, -1, count, len(inverse) // count)
        return cast(Floats, blocks[:, CENTRE, :, CENTRE].transpose(0, 2, 1, 3))

    def _step(self, painting: Painting, count: int) -> Floats:
        step = np.zeros((len(painting.discs), COLUMNS), np.float32)
        solved = np.linalg.solve(*self._normal_equations(painting, count)).reshape(count, -1)
        step[:count, : solved.shape[1]] = solved
        return cast(Floats, step / np.maximum(np.abs(step / _LONGEST_STEP).max(axis=1, keepdims=True), 1))

    def _normal_equations(self, painting: Painting, count: int) -> tuple[Floats, Floats]:
        root = np.sqrt(painting.weights)
        jacobian = painting.jacobian(count)
        columns = jacobian.shape[1]
        jacobian = jacobian.reshape(count * columns, len(root))
        jacobian *= root
        normal, pull = jacobian @ jacobian.T, jacobian @ (painting.residuals * root)
        _, precision, offsets = prior_terms(painting.discs, self.appearance)
        precision, offsets = precision[:count, :columns, :columns], offsets[:count, :columns, None]
        each = np.arange(count)
        normal.reshape(count, columns, count, columns)[each, :, each] += precision
        return normal, pull - (precision @ offsets).ravel()
