"""Opening cameras and videos."""

import os
from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import Source, SourceKind, parse_source
from winkeye.rules.errors import WinkeyeError

OPEN_TIMEOUT_S = 10
READ_TIMEOUT_S = 4
# A driver answers with the nearest mode that it has.
BEST_MODE_PX = (3840, 2160)
# A USB camera's first frames are dark, until its exposure settles.
WARM_UP_FRAMES = 10
MOST_USB_CAMERAS = 10
# No format's pixels are more oblong, so a greater ratio is a fault in the header.
MOST_OBLONG = 4

_REMEDIES = {
    SourceKind.USB: "Plug it in, close other programs that use it, allow this program to use the camera, "
    "and check its number with `winkeye cameras`.",
    SourceKind.NETWORK: "Check that it is switched on and on this network, and check its address and password.",
    SourceKind.FILE: "Check that it is a video that plays. "
    "An MP4 whose recording was interrupted needs repairing first.",
}


@dataclass(frozen=True)
class CaptureMode:
    """What a camera really gives, whatever it was asked for."""

    width_px: int
    height_px: int
    frames_per_s: float | None

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, self.height_px


def open_capture(source: Source) -> cv2.VideoCapture:
    # Both libraries print whole addresses, passwords included, when they fail.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if source.kind is SourceKind.USB:
        capture = cv2.VideoCapture(int(source.target))
        # Uncompressed frames of the full size don't fit down a USB 2 cable.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, BEST_MODE_PX[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, BEST_MODE_PX[1])
    elif source.kind is SourceKind.NETWORK:
        timeouts = [
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, int(1000 * OPEN_TIMEOUT_S)),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, int(1000 * READ_TIMEOUT_S)),
        ]
        capture = cv2.VideoCapture(source.target, cv2.CAP_FFMPEG, timeouts)
    else:
        if not os.path.isfile(source.target):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            raise WinkeyeError(
                "unreadable_video",
                f"There is no file {source.label}. Check its name and folder, "
                "or give a camera's number from `winkeye cameras`.",
            )
        capture = cv2.VideoCapture(source.target, cv2.CAP_FFMPEG)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    if not capture.isOpened():
        raise no_picture(source)
    return capture


def no_picture(source: Source) -> WinkeyeError:
    code = "unreadable_video" if source.kind is SourceKind.FILE else "no_camera"
    return WinkeyeError(code, f"{source.label} gives no picture. {_REMEDIES[source.kind]}")


def retrieved(capture: cv2.VideoCapture, source: Source) -> Image:
    """The frame last grabbed, with square pixels."""
    found, frame = capture.retrieve()
    if not found:
        raise no_picture(source)
    across, down = _stretch(capture)
    if across != down:
        frame = cv2.resize(frame, None, fx=across, fy=down, interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), np.uint8)


def _stretch(capture: cv2.VideoCapture) -> tuple[float, float]:
    """What makes the upright frame's pixels square, and loses none. Camcorders and CCTV store oblong ones."""
    width, height = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if not 0 < max(width, height) <= MOST_OBLONG * min(width, height):
        return 1.0, 1.0
    if capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90:
        width, height = height, width
    return width / min(width, height), height / min(width, height)


def mode_of(capture: cv2.VideoCapture, source: Source, frame: Image) -> CaptureMode:
    # An MJPEG stream states no rate, and FFmpeg then makes one up.
    rate = 0.0 if source.kind is SourceKind.NETWORK else capture.get(cv2.CAP_PROP_FPS)
    return CaptureMode(frame.shape[1], frame.shape[0], round(rate, 2) if rate > 0 else None)


def look_at(source: Source) -> tuple[Image, CaptureMode]:
    """Open a source for one frame."""
    capture = open_capture(source)
    try:
        if not all(capture.grab() for _ in range(WARM_UP_FRAMES if source.kind is SourceKind.USB else 1)):
            raise no_picture(source)
        frame = retrieved(capture, source)
        return frame, mode_of(capture, source, frame)
    finally:
        capture.release()


def grab_frame(source: str) -> Image:
    """One upright RGB frame from a camera's number or address, or the first frame of a video file."""
    return look_at(parse_source(source))[0]


def probe(source: Source) -> CaptureMode:
    return look_at(source)[1]


def usb_cameras(skipping: frozenset[Source] = frozenset()) -> dict[Source, CaptureMode]:
    """The cameras that are plugged in and free. Their numbers can have gaps, so each is tried."""
    found = {}
    for source in (parse_source(str(number)) for number in range(MOST_USB_CAMERAS)):
        try:
            if source not in skipping:
                found[source] = probe(source)
        except WinkeyeError:
            continue
    return found
