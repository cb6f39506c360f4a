"""A USB camera's frames, through OpenCV."""

import time
from collections.abc import Generator
from functools import partial

import cv2
import numpy as np
from cv2.typing import MatLike

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import Source, usb_source
from winkeye.recorder.cameras.devices import BACKEND, check_can_list, plugged_in
from winkeye.recorder.cameras.frames import LEAST_FRAME_GAP_S, RawFrame, no_picture

# A driver answers with the nearest mode that it has.
BEST_MODE_PX, FULL_HD_PX = (3840, 2160), (1920, 1080)
# Uncompressed frames of the full size don't fit down a USB 2 cable.
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
# The first frames are dark, until the exposure settles.
WARM_UP_FRAMES = 10
# DirectShow waits just a second for a frame, and a camera that is starting takes longer.
READ_TIMEOUT_S = 5.0
# DirectShow's grab() returns at once, so without a pause it would take a whole core.
PAUSE_S = 0.005

_UNPLUGGED = "Plug it in to the socket that it was in, or choose a camera again in the table's set-up."
_UNKNOWN = "No camera had that number. Plug it in and choose it in the table's set-up, or see `winkeye cameras`."
_UNUSABLE = "Check its cable, close other programs that use it, and allow this program to use the camera."


def usb_frames(source: Source) -> Generator[RawFrame]:
    """Ends only by raising."""
    # OpenCV's own warnings would be printed at every retry.
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    number = _number_of(source)
    capture = cv2.VideoCapture(number, BACKEND)
    try:
        if not capture.isOpened():
            raise no_picture(source, _UNUSABLE)
        _choose_mode(capture)
        # Opening takes seconds, in which the numbers may have moved.
        if _number_of(source) != number:
            raise no_picture(source, "A camera was plugged in or out while it was being opened. Try again.")
        rate = capture.get(cv2.CAP_PROP_FPS)
        count, last_s = 0, time.monotonic()
        while time.monotonic() - last_s < READ_TIMEOUT_S:
            if not capture.grab():
                # A Mac's gives up after a second, though the camera may only be starting.
                if BACKEND != cv2.CAP_AVFOUNDATION:
                    break
                time.sleep(PAUSE_S)
                continue
            is_due = count < WARM_UP_FRAMES or time.monotonic() - last_s >= LEAST_FRAME_GAP_S
            if not (is_due and (retrieved := capture.retrieve())[0]):
                time.sleep(PAUSE_S)
                continue
            count += 1
            if count >= WARM_UP_FRAMES:
                yield RawFrame(partial(_rgb, retrieved[1]), round(rate, 2) if rate > 0 else None)
            last_s = time.monotonic()
        raise no_picture(source, _UNUSABLE)
    finally:
        capture.release()


def _number_of(source: Source) -> int:
    check_can_list()
    for number, device in plugged_in().items():
        if usb_source(device) == source:
            return number
    raise no_picture(source, _UNKNOWN if source.target.isdigit() else _UNPLUGGED)


def _choose_mode(capture: cv2.VideoCapture) -> None:
    _ask_for(capture, BEST_MODE_PX)
    # The nearest to 4K may be an uncompressed mode for stills, at a frame or two a second.
    is_between = FULL_HD_PX[0] < capture.get(cv2.CAP_PROP_FRAME_WIDTH) < BEST_MODE_PX[0]
    # A Mac chooses the format itself, and doesn't say which.
    if is_between and BACKEND != cv2.CAP_AVFOUNDATION and capture.get(cv2.CAP_PROP_FOURCC) != MJPG:
        _ask_for(capture, FULL_HD_PX)


def _ask_for(capture: cv2.VideoCapture, size_px: tuple[int, int]) -> None:
    """Linux offers only the sizes of the present format, and DirectShow forgets the format when the size is set."""
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, size_px[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size_px[1])
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)


def _rgb(frame: MatLike) -> Image:
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), np.uint8)
