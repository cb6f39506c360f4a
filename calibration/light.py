"""Evening out the light. A *shade* is a colour divided by the felt's colour at the same place, so felt is (1, 1, 1)."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Image

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

# Wider than a pile or a pot, and narrower than a person's shadow.
_FELT_REACH_MM = 30.0
# A hall's other lamps and its walls keep any shadow brighter than this.
_DEEPEST_SHADOW = 0.33
# Keeps noise in nearly black pixels from looking like a tint.
_BLACK = 6.0


def usual_felt(view: Image, shown: Mask) -> Floats:
    """The colour of most of a wide view. People and their shadows are mostly darker than felt."""
    sparse = view[4::8, 4::8][shown[4::8, 4::8]]
    if not len(sparse):
        sparse = view.reshape(-1, 3)
    brightness = sparse.sum(axis=1)
    lit = brightness[brightness >= _DEEPEST_SHADOW * np.quantile(brightness, 0.9)]
    low, high = np.quantile(lit, (0.35, 0.85), method="nearest")
    return np.median(sparse[(brightness >= low) & (brightness <= high)], axis=0).astype(np.float32)


def broad_felt(view: Image, bare: Mask, px_per_mm: float) -> Image:
    """The felt's colour at each pixel of a wide view: measured where it is bare, and carried in under what isn't."""
    felt = _carried_in(view, bare, usual_felt(view, bare), 8, _FELT_REACH_MM * px_per_mm)
    return cast(Image, cv2.resize(cv2.convertScaleAbs(felt), view.shape[1::-1]))


def near_felt(view: Image, bare: Mask, broad: Image, px_per_mm: float) -> Floats:
    """The felt's colour in a close view, with its small shadows."""
    felt = _carried_in(view, bare, broad.mean(axis=(0, 1), dtype=np.float32), 4, 2 * px_per_mm)
    return np.maximum(cv2.resize(felt, view.shape[1::-1]), _BLACK).astype(np.float32)


def _carried_in(view: Image, bare: Mask, otherwise: Floats, shrink: int, reach_px: float) -> Floats:
    """A smaller picture of the mean of the bare pixels within reach or, failing those, of some further off."""
    size = (view.shape[1] // shrink + 1, view.shape[0] // shrink + 1)
    weighted = cv2.copyTo(cv2.cvtColor(view, cv2.COLOR_RGB2RGBA), bare.view(np.uint8))
    small = cv2.resize(weighted.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    near, far = (cv2.GaussianBlur(small, (0, 0), times * reach_px / shrink) for times in (1, 3.5))
    total = near + 0.1 * far
    return cast(Floats, (total[..., :3] + 1e-3 * otherwise) / (total[..., 3:] / 255 + 1e-3))
