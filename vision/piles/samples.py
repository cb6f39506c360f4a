"""The values of a patch that a painting is compared with, and how far each is trusted."""

from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.light import Floats
from winkeye.vision.mat.patches import Patch
from winkeye.vision.mat.top_view import grown
from winkeye.vision.piles.appearance import Appearance
from winkeye.vision.piles.discs import RADIUS, Indices

# How far round a disc the picture bears on it.
REACH_MM = 3.0
# Each is a pair, for luma and for chroma.
_EDGE_ERROR_MM = (0.35, 0.25)
_WEIGHTS = (0.38, 1.14)
_THINNED_WEIGHTS = (2.5, 1.2)

# The rows of `Samples.table`.
X, Y, VALUE, SHARPNESS, TRUST, WEIGHT, IS_LUMA = range(7)
CHANNELS = slice(IS_LUMA, IS_LUMA + 3)


@dataclass(frozen=True, eq=False)
class Samples:
    """Single channels of single pixels of a patch. Chroma is blurred, so a quarter of its pixels are enough."""

    table: Floats
    """A column for each sample: its place in mm, its value, 1 / blur, 1 / noise, its weight and a one-hot channel."""
    cells: Indices
    patch: Patch

    @classmethod
    def of(cls, patch: Patch, appearance: Appearance, thinned: bool = True) -> "Samples":
        """Where nothing changes, neighbouring pixels err alike, so `thinned` keeps few and counts them for less."""
        scale = patch.window.px_per_mm
        near = grown(patch.coloured, REACH_MM * scale) & patch.usable
        busy = near
        if thinned:
            slopes = cv2.blur(patch.steepness, (2, 2))
            busy = near & (slopes > appearance.noise[0])
        grids = np.zeros((2, *near.shape), bool)
        grids[0, ::2, ::2] = grids[1, ::4, ::2] = True
        luma, chroma = np.flatnonzero(busy | near & grids[0]), np.flatnonzero(busy & grids[0] | near & grids[1])
        cells = np.concatenate([luma, chroma, chroma])
        channel = np.repeat(np.arange(3), [len(luma), len(chroma), len(chroma)])
        is_chroma = np.minimum(channel, 1)
        shades = patch.shades.reshape(-1, 3)

        # No painting gets an edge quite right, so samples on steep edges are trusted less.
        stray = patch.steepness.flat[cells] * np.take(_EDGE_ERROR_MM, is_chroma)
        # Nor the long shadows of a tall pile, so how dark the felt is counts for little.
        lumas, chromas = shades[luma, 0], np.square(shades[luma, 1:]).sum(axis=1)
        stray[: len(luma)] += 0.3 * np.exp(-chromas / (0.06 * lumas + 1e-3) ** 2) * np.abs(1 - lumas)
        # A sample counts for the share of one independent pixel that it covers.
        weight = (min(appearance.px_per_mm, 1.3) / scale) ** 2 * np.take(_WEIGHTS, is_chroma)
        weight *= np.where(busy.flat[cells], 1, np.take(_THINNED_WEIGHTS, is_chroma))

        rows, columns = np.divmod(cells, near.shape[1])
        x, y = patch.window.axes()
        trust = 1 / np.hypot(np.take(appearance.noise, is_chroma), stray)
        sharpness = 1 / np.take(appearance.blur_mm, is_chroma)
        table = [x[0, columns], y[rows, 0], shades[cells, channel], sharpness, trust, weight, *np.eye(3)[:, channel]]
        return cls(np.array(table, np.float32), cells, patch)

    def around(self, values: Floats) -> Indices:
        x, y = self.table[X] - values[:, :1], self.table[Y] - values[:, 1:2]
        return np.flatnonzero((x * x + y * y < (values[:, RADIUS, None] + REACH_MM) ** 2).any(axis=0))

    def only(self, chosen: Indices) -> "Samples":
        return Samples(self.table.take(chosen, axis=1), self.cells[chosen], self.patch)

    def as_picture(self, values: Floats, shape: tuple[int, int]) -> Floats:
        """A value for each sample, laid out like the patch's shades. Only for samples that aren't thinned."""
        flat = np.zeros((shape[0] * shape[1], 3), np.float32)
        flat[self.cells, self.table[CHANNELS].argmax(axis=0)] = values
        picture = flat.reshape(*shape, 3)
        picture[..., 1:] = 4 * cv2.GaussianBlur(picture[..., 1:], (3, 3), 0)
        return picture
