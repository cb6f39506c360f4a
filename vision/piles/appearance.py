"""How winks look in one picture, or from one camera."""

from dataclasses import dataclass

from winkeye.calibration.light import Floats
from winkeye.calibration.palette import Palette
from winkeye.vision.piles.discs import RADIUS


@dataclass(frozen=True, eq=False)
class Appearance:
    palette: Palette
    px_per_mm: float
    """Of the picture, not of the patches."""
    noise: tuple[float, float]
    """How far a shade's luma and chromas stray from a correct painting."""
    blur_mm: tuple[float, float]
    """The softness of edges in luma and in chroma, as the scale of a logistic curve."""
    usual: Floats
    """The values that this picture's winks share: their shadow, rim and halo, and what blur adds to their radius."""

    @property
    def swell_mm(self) -> float:
        return float(self.usual[RADIUS])
