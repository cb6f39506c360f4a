"""A rectangle of the mat, redrawn as if from straight above."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from winkeye.calibration.geometry import Calibration, Image, Points
from winkeye.calibration.light import Floats, Mask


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

    def resample(self, grid: NDArray[np.uint8], source: "Window") -> NDArray[np.uint8]:
        """Carry a picture over from another window."""
        step = source.px_per_mm / self.px_per_mm
        column, row = source.to_cells(self.top_left_mm)
        to_source = np.array([[step, 0, column], [0, step, row]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        moved = cv2.warpAffine(grid, to_source, self.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cast(NDArray[np.uint8], moved)

    def resample_mask(self, mask: Mask, source: "Window") -> Mask:
        return self.resample(mask.view(np.uint8), source) > 0


def top_view(image: Image, calibration: Calibration, window: Window, smooth: bool = False) -> tuple[Image, Mask]:
    """The window's pixels, and which of them are on the mat and in the picture.

    With `smooth`, a picture much finer than the window is averaged, not sampled, which costs more but has less noise.
    """
    finer = round(calibration.px_per_mm(window.top_left_mm) / window.px_per_mm + 0.2) if smooth else 1
    finer = int(np.clip(finer, 1, 3))
    corner = window.to_mm(np.full(2, (1 / finer - 1) / 2))
    rows, columns = window.shape
    sources = calibration.top_view_map(corner, (rows * finer, columns * finer), window.px_per_mm * finer)
    view = cv2.remap(image, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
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
    reach = round(abs(cells))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1, 2 * reach + 1))
    return (cv2.dilate if cells > 0 else cv2.erode)(mask.view(np.uint8), disc) > 0
