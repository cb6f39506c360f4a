"""Whether there is a pot where a calibration puts the middle of the mat."""

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.sampling import log_levels, sampled
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, POT_HEIGHT_MM, POT_RIM_RADIUS_MM

_VIEW_RADIUS_MM = 160
_MM_PER_PX = 2
# A pot is put down by eye.
_OFF_CENTRE_MM = 130.0
# Coloured plastic differs from felt by more than this in log levels, and stains by less.
_LEAST_CONTRAST = 0.2
# The pot and all 24 winks cover under a tenth of the view. The rest of this is for a hand.
_MOST_COVERED = 0.3


def has_pot(image: Image, view: Calibration) -> bool:
    """A quick look for something solid and of a pot's size. It can't tell a pot from a squidger."""
    middle_mm = view.apparent_mm(np.zeros((1, 2)), POT_HEIGHT_MM)[0]
    side = 2 * _VIEW_RADIUS_MM // _MM_PER_PX
    where = view.top_view_map(middle_mm + np.array([-1, 1]) * _VIEW_RADIUS_MM, (side, side), 1 / _MM_PER_PX)
    levels = log_levels(sampled(image, where))
    change = levels - np.median(levels[::4, ::4], axis=(0, 1))
    # Shadow darkens all three channels alike, though never as much as black plastic does.
    solid = (np.ptp(change, axis=2) > _LEAST_CONTRAST) | (change[..., 1] < -4 * _LEAST_CONTRAST)
    if solid.mean() > _MOST_COVERED:
        return False
    closed = cv2.morphologyEx(solid.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    depth_mm = cv2.distanceTransform(closed, cv2.DIST_L2, 5) * _MM_PER_PX
    reach = int(_OFF_CENTRE_MM / _MM_PER_PX)
    near = slice(side // 2 - reach, side // 2 + reach)
    return bool(0.8 * POT_BASE_RADIUS_MM < depth_mm[near, near].max() < 3 * POT_RIM_RADIUS_MM)
