"""Where the mat is in a camera's picture."""

from dataclasses import dataclass

from winkeye.calibration.geometry import Calibration
from winkeye.calibration.whole_mat.corners import corners_px
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point


@dataclass(frozen=True)
class Corners:
    """The mat's corners as the scorer gave them, in a picture of this width and height."""

    pixels: tuple[Point, ...]
    size_px: tuple[int, int]


@dataclass(frozen=True)
class Setup:
    corners: Corners | None = None
    calibration: Calibration | None = None
    mat: Mat = TOURNAMENT_MAT

    def fitting(self, size_px: tuple[int, int]) -> "Setup":
        """Without what was made for a picture of another size."""
        return Setup(
            self.corners if self.corners and self.corners.size_px == size_px else None,
            self.calibration if self.calibration and self.calibration.size_px == size_px else None,
            self.mat,
        )

    def misfit(self, size_px: tuple[int, int]) -> str | None:
        if self.corners is None or self.corners.size_px == size_px:
            return None
        now, then = (" × ".join(map(str, size)) for size in (size_px, self.corners.size_px))
        return f"The camera gives {now} pixels, but the corners were set for {then}. Set them again, or clear them."

    @property
    def outline_px(self) -> list[Point] | None:
        """The mat's corners as they are now taken to be."""
        if self.calibration is None or self.calibration.mat is None:
            return list(self.corners.pixels) if self.corners else None
        return [(column, row) for column, row in corners_px(self.calibration).round(1).tolist()]
