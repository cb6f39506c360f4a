"""The small picture that is kept with a shot."""

import numpy as np

from winkeye.recorder.pictures import CLOSE_UP_MARGIN_MM, Area, Picture
from winkeye.rules.equipment import POT_HEIGHT_MM
from winkeye.vision.draw.marked_up import jpeg
from winkeye.vision.tracking.change import Change

# A bring-in spans half the mat, which this shows at about the scale of a 1080p camera.
LONGEST_SIDE_PX = 1000


def picture_of(change: Change) -> Picture | None:
    """Where winks left and arrived, or the whole mat if none did. One that can't be seen brings the pot into it."""
    memory = change.after
    if (image := change.frame) is None:
        return None
    calibration = memory.calibration
    ids = change.moved | change.turned_up or {wink.id for wink in change.position.winks}
    winks = [position.wink(wink_id) for wink_id in ids for position in (change.before, change.position)]
    pot_px = calibration.to_pixels(memory.origin_mm, POT_HEIGHT_MM)[0]
    pixels = np.array([wink.pixel or pot_px for wink in winks])
    px_per_mm = calibration.px_per_mm()
    margin_px = 1.5 * CLOSE_UP_MARGIN_MM * px_per_mm
    size_px = np.array(calibration.size_px)
    left, top = np.clip(pixels.min(axis=0) - margin_px, 0, size_px - 1).astype(int).tolist()
    right, bottom = np.clip(pixels.max(axis=0) + margin_px, 1, size_px).astype(int).tolist()
    return Picture(jpeg(image[top:bottom, left:right], LONGEST_SIDE_PX), Area(left, top, right, bottom, px_per_mm))
