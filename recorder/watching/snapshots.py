"""The small picture that is kept with a shot."""

import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.recorder.pictures import CLOSE_UP_MARGIN_MM, Area, Picture
from winkeye.rules.equipment import POT_HEIGHT_MM, Point
from winkeye.rules.movement import moves
from winkeye.rules.position import Position
from winkeye.vision.draw.marked_up import jpeg

# A bring-in spans half the mat, which this shows at about the scale of a 1080p camera.
LONGEST_SIDE_PX = 1000


def picture_of(frame: Image, calibration: Calibration, pot_mm: Point, before: Position, after: Position) -> Picture:
    """Where winks left and arrived, or the whole mat if none did. One that can't be seen brings the pot into it."""
    ids = {wink.id for wink, _ in moves(before, after)}
    winks = [wink for position in (before, after) for wink in position.winks if wink.id in ids or not ids]
    pot_px = calibration.to_pixels(pot_mm, POT_HEIGHT_MM)[0]
    pixels = np.array([wink.pixel or pot_px for wink in winks])
    px_per_mm = calibration.px_per_mm()
    margin_px = 1.5 * CLOSE_UP_MARGIN_MM * px_per_mm
    size_px = np.array(calibration.size_px)
    left, top = np.clip(pixels.min(axis=0) - margin_px, 0, size_px - 1).astype(int).tolist()
    right, bottom = np.clip(pixels.max(axis=0) + margin_px, 1, size_px).astype(int).tolist()
    return Picture(jpeg(frame[top:bottom, left:right], LONGEST_SIDE_PX), Area(left, top, right, bottom, px_per_mm))
