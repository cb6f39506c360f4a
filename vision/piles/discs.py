"""A guess at a pile: some discs, and which lies over which."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.light import Floats, Mask
from winkeye.rules.equipment import Colour
from winkeye.vision.mat.inspection import Detection

Indices = NDArray[np.intp]

# The columns of `Discs.values`.
CENTRE = slice(0, 2)  # mm, where the disc seems to be against the felt
RADIUS = 2  # mm
OUTLINE = slice(0, 3)  # both of those
SHADE = slice(3, 6)
SHEEN = slice(6, 8)  # how much glossier the face gets in 10 mm of x and of y
DARKNESS = 8  # the share of the light that its shadow takes
CAST = slice(9, 11)  # mm from the disc to its shadow
RIM = 11  # how much darker the rounded edge is than the face
HALO = 12  # mm by which the colour spreads beyond the outline in luma
SQUASH = slice(13, 15)  # mm by which a steep tilt narrows the outline, as a vector at twice the angle of its long axis
TILT = slice(15, 17)  # rise per mm of x and y
COLUMNS = 17


# The row of a disc that is no wink, after those of the palette.
NO_WINK = len(Colour)

_OUTLINE_POINTS = 32
# Points round a circle, then spread evenly over it like the seeds of a sunflower.
_UNIT_DISC = np.concatenate(
    [
        np.exp(2j * np.pi * np.arange(_OUTLINE_POINTS) / _OUTLINE_POINTS),
        np.sqrt((np.arange(80) + 0.5) / 80) * np.exp(2.39996j * np.arange(80)),
    ]
).astype(np.complex64)


def row_of(colour: Colour | None) -> int:
    return NO_WINK if colour is None else list(Colour).index(colour)


@dataclass(frozen=True, eq=False)
class Discs:
    values: Floats
    """Shape (N, COLUMNS)."""
    detections: tuple[Detection, ...]
    """What the finder made of each, which fixes its colour and size."""
    above: Mask
    """`above[i, j]` where disc i would cover disc j. It is kept for each pair, since piles can form cycles."""

    @classmethod
    def none(cls) -> "Discs":
        return cls(np.zeros((0, COLUMNS), np.float32), (), np.zeros((0, 0), bool))

    def __len__(self) -> int:
        return len(self.detections)

    @cached_property
    def rows(self) -> Indices:
        """Each disc's row of the palette."""
        return np.array([row_of(disc.colour) for disc in self.detections], np.intp)

    @cached_property
    def squops(self) -> Mask:
        return np.asarray(self.above & (self.overlaps_mm > 0))

    @cached_property
    def overlaps_mm(self) -> Floats:
        """For each pair. Negative for a gap, and for a disc with itself."""
        centres, radii = self.values[:, CENTRE], self.values[:, RADIUS]
        overlaps: Floats = radii + radii[:, None] - np.linalg.norm(centres - centres[:, None], axis=-1)
        np.fill_diagonal(overlaps, -np.inf)
        return overlaps

    @cached_property
    def showing(self) -> tuple[Floats, Floats]:
        """Each disc's uncovered area in mm², and the length in mm of uncovered outline that follows no other's."""
        centres, radii = self.values[:, 0] + 1j * self.values[:, 1], self.values[:, RADIUS]
        points = centres[:, None] + radii[:, None] * _UNIT_DISC
        outside = np.abs(points - centres[:, None, None]) - radii[:, None, None]
        outside[np.arange(len(self)), np.arange(len(self))] = np.inf
        face = np.where(self.above[..., None], outside[..., _OUTLINE_POINTS:], np.inf).min(axis=0, initial=np.inf)
        edge = outside[..., :_OUTLINE_POINTS]
        outline = np.where(self.above[..., None], edge, np.abs(edge)).min(axis=0, initial=np.inf)
        return (
            (face + 0.2).clip(0, 1).mean(axis=1) * np.pi * radii**2,
            (outline - 0.9).clip(0, 1).mean(axis=1) * 2 * np.pi * radii,
        )

    def near(self, values: Floats, gap_mm: float) -> Mask:
        """Which discs come within `gap_mm` of any of some others."""
        apart = np.linalg.norm(self.values[:, None, CENTRE] - values[:, CENTRE], axis=-1)
        return np.asarray((apart - self.values[:, None, RADIUS] - values[:, RADIUS] < gap_mm).any(axis=1))

    def only(self, chosen: Indices | Mask) -> "Discs":
        detections = tuple(self.detections[index] for index in np.arange(len(self))[chosen].tolist())
        return Discs(self.values[chosen], detections, self.above[chosen][:, chosen])

    def without(self, index: int) -> "Discs":
        return self.only(np.arange(len(self)) != index)

    def adding(self, values: Floats, detection: Detection, over: Mask | bool) -> "Discs":
        """One more disc, last in the list, over some of the others and under the rest."""
        above = np.zeros((len(self) + 1,) * 2, bool)
        above[:-1, :-1] = self.above
        above[-1, :-1] = over
        above[:-1, -1] = ~above[-1, :-1]
        return Discs(np.vstack([self.values, values]).astype(np.float32), (*self.detections, detection), above)

    def changing(self, index: int, values: Floats, detection: Detection) -> "Discs":
        changed = self.values.copy()
        changed[index] = values
        return Discs(changed, (*self.detections[:index], detection, *self.detections[index + 1 :]), self.above)

    def putting(self, uppers: Indices | list[int], lowers: Indices | list[int]) -> "Discs":
        above = self.above.copy()
        rows, columns = np.asarray(uppers, np.intp)[:, None], np.asarray(lowers, np.intp)
        above[rows, columns], above[columns, rows] = True, False
        return replace(self, above=above)
