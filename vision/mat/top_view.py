"""A rectangle of the mat, redrawn as if from straight above."""

from dataclasses import dataclass
from functools import cache
from typing import TypeVar, cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from winkeye.calibration.geometry import Calibration, Image, Points
from winkeye.calibration.light import Floats, Mask

Level = TypeVar("Level", np.uint8, np.float32)


@dataclass(frozen=True, eq=False)
class Window:
    """A grid on the mat, with x to the right and y up."""

    top_left_mm: Points
    shape: tuple[int, int]
    px_per_mm: float

    @classmethod
    def spanning(cls, low_mm: ArrayLike, high_mm: ArrayLike, px_per_mm: float) -> "Window":
        low, high = np.asarray(low_mm, np.float64), np.asarray(high_mm, np.float64)
        columns, rows = np.ceil((high - low) * px_per_mm).astype(int) + 1
        return cls(np.array([low[0], high[1]]), (int(rows), int(columns)), px_per_mm)

    @property
    def middle_mm(self) -> Points:
        return self.to_mm((np.array(self.shape[::-1]) - 1) / 2)

    def part(self, other: "Window") -> tuple[tuple[slice, slice], "Window"]:
        """The rows and columns that another window reaches, and the window that they make."""
        low, high = self.to_cells(other.to_mm([(0, 0), other.shape[::-1]])).round().astype(int)
        left, top = np.clip(low, 0, np.array(self.shape[::-1]) - 1).tolist()
        right, bottom = np.clip(high, (left + 1, top + 1), self.shape[::-1]).tolist()
        window = Window(self.to_mm((left, top)), (bottom - top, right - left), self.px_per_mm)
        return np.s_[top:bottom, left:right], window

    def around(self, centre_mm: Points, reach_mm: float) -> tuple[tuple[slice, slice], "Window"]:
        """As `part`, for a square."""
        return self.part(Window.spanning(centre_mm - reach_mm, centre_mm + reach_mm, self.px_per_mm))

    def share(self, mask: Mask, centre_mm: Points, radius_mm: float) -> float:
        """How much of a disc lies in a mask. What is outside the window is outside the mask."""
        reach = round(radius_mm * self.px_per_mm)
        column, row = (round(place) for place in self.to_cells(centre_mm).tolist())
        top, left, disc = max(reach - row, 0), max(reach - column, 0), _disc(reach)
        near = mask[row - reach + top : max(row + reach + 1, 0), column - reach + left : max(column + reach + 1, 0)]
        return np.count_nonzero(near & disc[top:, left:][: near.shape[0], : near.shape[1]]) / np.count_nonzero(disc)

    def to_mm(self, cells: ArrayLike) -> Points:
        """From (column, row) of the grid."""
        return np.asarray(np.asarray(cells) * (1, -1) / self.px_per_mm + self.top_left_mm)

    def to_cells(self, mm: ArrayLike) -> Points:
        return np.asarray((np.asarray(mm, np.float64) - self.top_left_mm) * (1, -1) * self.px_per_mm)

    def axes(self) -> tuple[Floats, Floats]:
        """The x of each column, shape (1, columns), and the y of each row, shape (rows, 1)."""
        x = self.top_left_mm[0] + np.arange(self.shape[1]) / self.px_per_mm
        y = self.top_left_mm[1] - np.arange(self.shape[0]) / self.px_per_mm
        return x.astype(np.float32)[None], y.astype(np.float32)[:, None]

    def distance_mm(self, centre_mm: ArrayLike) -> Floats:
        x, y = self.axes()
        centre = np.asarray(centre_mm, np.float32)
        return cast(Floats, np.sqrt((x - centre[0]) ** 2 + (y - centre[1]) ** 2))

    def resample(self, grid: NDArray[Level], source: "Window", method: int = cv2.INTER_LINEAR) -> NDArray[Level]:
        """Carry a picture over from another window."""
        step = source.px_per_mm / self.px_per_mm
        column, row = source.to_cells(self.top_left_mm)
        to_source = np.array([[step, 0, column], [0, step, row]])
        flags = method | cv2.WARP_INVERSE_MAP
        moved = cv2.warpAffine(grid, to_source, self.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cast(NDArray[Level], moved)

    def resample_mask(self, mask: Mask, source: "Window") -> Mask:
        return self.resample(mask.view(np.uint8), source) > 0


def top_view(image: Image, calibration: Calibration, window: Window, most_samples: int = 3) -> tuple[Image, Mask]:
    """The window's pixels, and which of them are on the mat and in the picture.

    Where the picture is finer than the window, each pixel averages up to `most_samples` each way, for less noise.
    """
    finer = int(np.clip(round(calibration.px_per_mm(window.middle_mm) / window.px_per_mm + 0.2), 1, most_samples))
    corner = window.to_mm(np.full(2, (1 / finer - 1) / 2))
    rows, columns = window.shape
    sources = calibration.top_view_map(corner, (rows * finer, columns * finer), window.px_per_mm * finer)
    view = cv2.remap(image, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    if finer > 1:
        view = cv2.resize(view, (columns, rows), interpolation=cv2.INTER_AREA)
        sources = np.ascontiguousarray(sources[::finer, ::finer])
    shown = cv2.inRange(sources, np.zeros(2), np.array(calibration.size_px) - 1.0) > 0
    if calibration.mat:
        # The felt's cut edge is frayed, and blurs into the table.
        x, y = window.axes()
        shown &= (np.abs(x) < calibration.mat.length_mm / 2 - 3) & (np.abs(y) < calibration.mat.width_mm / 2 - 3)
    return cast(Image, view), shown


def grown(mask: Mask, cells: float) -> Mask:
    """A mask with a border added, or taken off if `cells` is negative."""
    return (cv2.dilate if cells > 0 else cv2.erode)(mask.view(np.uint8), _disc(round(abs(cells)))) > 0


def widened(mask: Mask, cells: int) -> Mask:
    """As `grown`, but with square corners, and quicker."""
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)) > 0


@cache
def _disc(reach: int) -> NDArray[np.uint8]:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2), np.uint8)
