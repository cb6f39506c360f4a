"""A guess at a pile: some discs, and which lies over which."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.light import Floats, Mask
from winkeye.rules.equipment import SQUIDGER_MIN_MM, Size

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


class DiscKind(IntEnum):
    SMALL = 0
    LARGE = 1
    SQUIDGER = 2

    @property
    def size(self) -> Size:
        return Size.SMALL if self is DiscKind.SMALL else Size.LARGE

    @property
    def radius_mm(self) -> float:
        """For a squidger, the least."""
        return SQUIDGER_MIN_MM / 2 if self is DiscKind.SQUIDGER else self.size.radius_mm


WINK_RADII_MM = (Size.SMALL.radius_mm, Size.LARGE.radius_mm)

_OUTLINE_POINTS = 32
# Points round a circle, then spread evenly over it like the seeds of a sunflower.
_UNIT_DISC = np.concatenate(
    [
        np.exp(2j * np.pi * np.arange(_OUTLINE_POINTS) / _OUTLINE_POINTS),
        np.sqrt((np.arange(80) + 0.5) / 80) * np.exp(2.39996j * np.arange(80)),
    ]
).astype(np.complex64)


@dataclass(frozen=True, eq=False)
class Discs:
    values: Floats
    """Shape (N, COLUMNS)."""
    kinds: Indices
    above: Mask
    """`above[i, j]` where disc i would cover disc j. It is kept for each pair, since piles can form cycles."""

    @classmethod
    def none(cls) -> "Discs":
        return cls(np.zeros((0, COLUMNS), np.float32), np.zeros(0, np.intp), np.zeros((0, 0), bool))

    def __len__(self) -> int:
        return len(self.kinds)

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
        return Discs(self.values[chosen], self.kinds[chosen], self.above[chosen][:, chosen])

    def without(self, index: int) -> "Discs":
        return self.only(np.arange(len(self)) != index)

    def adding(self, values: Floats, kind: int, over: Mask | bool) -> "Discs":
        """One more disc, last in the list, over some of the others and under the rest."""
        above = np.zeros((len(self) + 1,) * 2, bool)
        above[:-1, :-1] = self.above
        above[-1, :-1] = over
        above[:-1, -1] = ~above[-1, :-1]
        return Discs(np.vstack([self.values, values]).astype(np.float32), np.append(self.kinds, kind), above)

    def changing(self, index: int, values: Floats, kind: int) -> "Discs":
        changed = replace(self, values=self.values.copy(), kinds=self.kinds.copy())
        changed.values[index], changed.kinds[index] = values, kind
        return changed

    def putting(self, uppers: Indices | list[int], lowers: Indices | list[int]) -> "Discs":
        above = self.above.copy()
        rows, columns = np.asarray(uppers, np.intp)[:, None], np.asarray(lowers, np.intp)
        above[rows, columns], above[columns, rows] = True, False
        return replace(self, above=above)
