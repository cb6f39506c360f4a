"""Evening out the light. A *shade* is a colour divided by the felt's colour at the same place, so felt is (1, 1, 1)."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Image

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

# Shadows, stains and the glow beside the pot tint the felt by less than this; the dullest winks by twice as much.
# It is the logarithm of the ratio between a shade's strongest and weakest channels.
LEAST_TINT = 0.3
# A hall's other lamps and its walls keep any shadow brighter than this.
DEEPEST_SHADOW = 0.33
# Wider than a pile, a pot or a forearm, so that felt is always the majority.
FELT_WINDOW_MM = 260.0
# Keeps noise in nearly black pixels from looking like a tint.
_BLACK = 6.0

_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + _BLACK)


def broad_felt(view: Image, px_per_mm: float) -> Image:
    """The felt's colour at each pixel of a wide view from above, with whatever lies on it left out."""
    step = max(1, round(16 * px_per_mm))
    window = int(FELT_WINDOW_MM * px_per_mm / step) | 1
    sparse = np.ascontiguousarray(view[step // 2 :: step, step // 2 :: step]) if min(view.shape[:2]) > step else view
    # Someone leaning over the mat can fill a whole window, but not half the mat.
    usual = np.broadcast_to(np.median(sparse.reshape(-1, 3), axis=0).astype(np.uint8), sparse.shape).copy()
    sparse = np.where(stands_out(sparse, usual, 1.3 * LEAST_TINT)[..., None], usual, sparse)
    # Mirrored, so that what lies along an edge isn't repeated beyond it until it is the majority.
    padded = cv2.copyMakeBorder(sparse, window, window, window, window, cv2.BORDER_REFLECT)
    felt = cv2.medianBlur(padded, window)[window:-window, window:-window]
    return cast(Image, cv2.resize(felt, view.shape[1::-1], interpolation=cv2.INTER_LINEAR))


def stands_out(view: Image, felt: Image, least_tint: float = LEAST_TINT, px_per_mm: float | None = None) -> Mask:
    """Where a view is neither felt nor felt in shadow.

    Gloss washes the tint out of a dark wink. Given the scale, less tint will do in a dark spot no wider than a wink.
    """
    red, green, blue = cv2.split(cv2.subtract(cv2.LUT(view, _LOGARITHMS), cv2.LUT(felt, _LOGARITHMS)))
    strongest, weakest = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    tint = strongest - weakest
    found = (tint > least_tint) | (strongest < np.log(DEEPEST_SHADOW))
    if px_per_mm:
        side = round(26 * px_per_mm) | 1
        grey = cv2.cvtColor(view, cv2.COLOR_RGB2GRAY)
        around = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
        found |= (
            (tint > 0.4 * least_tint) & (grey < cv2.convertScaleAbs(around, alpha=0.7)) & (strongest < np.log(0.75))
        )
    return cast(Mask, found)


def near_felt(view: Image, bare: Mask, broad: Image, px_per_mm: float) -> Floats:
    """The felt's colour with its small shadows: measured where it is bare, and carried in under what covers it."""
    weight = bare.astype(np.float32)
    weighted = cv2.merge([channel * weight for channel in cv2.split(view)] + [weight])
    size = view.shape[1::-1]
    small = cv2.resize(weighted, (size[0] // 4 + 1, size[1] // 4 + 1), interpolation=cv2.INTER_AREA)
    near, far = (cv2.GaussianBlur(small, (0, 0), reach_mm * px_per_mm / 4) for reach_mm in (2, 7))
    total = cv2.resize(near + 0.1 * far, size)
    return cast(
        Floats,
        np.maximum((total[..., :3] + 1e-3 * broad) / (total[..., 3:] + 1e-3), _BLACK),
    ).astype(np.float32)


def felt_tint(felt: Floats) -> Floats:
    """The felt's own colour. Lamps run from amber to bluish, so the rest of a cast is dye, as in a blanket."""
    red, green, blue = np.log(felt + _BLACK)
    warmth = red - blue
    lamp = np.clip(warmth, -0.35, 0.95)
    greenness = green - (0.6 * red + 0.4 * blue)
    dye = np.array([0.4 * (warmth - lamp), greenness - np.clip(greenness, -0.1, 0.1), -0.6 * (warmth - lamp)])
    return cast(Floats, np.exp(dye).astype(np.float32))
