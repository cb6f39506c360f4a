"""A phone's frames: the server takes them in, and hands the newest to the camera's process."""

import io
import math
import threading
import time
import warnings
from dataclasses import dataclass

import PIL.Image

from winkeye.recorder.cameras.capture import mode_of
from winkeye.recorder.cameras.feed import Frame
from winkeye.recorder.cameras.repeats import Repeats
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import decode_photo

# A 12-megapixel sensor's whole picture. In the least, a wink would be a pixel wide.
MOST_PIXELS, LEAST_SIDE_PX = 13_000_000, 120
MOST_FRAMES_PER_S = 10
# Pillow reads padding a byte at a time, and a real header in four pieces for each of its few segments.
LONGEST_HEADER_BYTES, MOST_HEADER_READS = 2**19, 1000
# Then the table is offline, and another phone may take over.
SILENT_AFTER_S = 3.0
LOW_BATTERY = 0.2

_NOT_YET = "The phone isn't sending pictures yet. With that phone, scan the code in the table's set-up."
_STOPPED = "The phone has stopped sending pictures. Check that it is awake, on the Wi-Fi and showing winkeye's page."
_FROZEN = "The phone keeps sending the same picture. Check that its lens isn't covered, or reload its page."
_DAMAGED = "The phone's pictures are damaged. Reload its page."
_LOW_BATTERY = "The phone's battery is low. Plug it in, or this table's camera will stop."


@dataclass(frozen=True)
class Posted:
    jpeg: bytes
    time_s: float
    """`time.monotonic()` when it began to arrive."""


class Inbox:
    """The server's end. It holds one frame, so a camera that falls behind drops the others."""

    def __init__(self) -> None:
        self.warning: str | None = None
        self._arrived = threading.Condition()
        self._waiting: Posted | None = None
        self._sender, self._newest_s, self._taken_s = "", -math.inf, -math.inf

    def put(self, posted: Posted, sender: str, battery: float | None) -> None:
        """`battery` is the share that is left, or None if the phone is charging or doesn't say."""
        self._check_turn(posted, sender)
        _check(posted.jpeg)
        with self._arrived:
            self._check_turn(posted, sender)
            self._waiting, self._sender, self._newest_s, self._taken_s = posted, sender, posted.time_s, time.monotonic()
            self.warning = _LOW_BATTERY if battery is not None and battery <= LOW_BATTERY else None
            self._arrived.notify()

    def take(self, timeout_s: float) -> Posted | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._waiting, timeout_s)
            posted, self._waiting = self._waiting, None
            return posted

    def _check_turn(self, posted: Posted, sender: str) -> None:
        if sender != self._sender and time.monotonic() - self._taken_s < SILENT_AFTER_S:
            raise WinkeyeError("camera_in_use", "Another phone is this table's camera. Close its page first.")
        # A frame that was held up on the way, and overtaken, is refused here too.
        if posted.time_s - self._newest_s < 1 / MOST_FRAMES_PER_S:
            raise WinkeyeError("busy", f"That frame was dropped. Send at most {MOST_FRAMES_PER_S} a second.")


class _Header(io.BytesIO):
    """The start of a JPEG, which ends early if it is read in more pieces than any real header has."""

    def __init__(self, jpeg: bytes) -> None:
        super().__init__(jpeg[:LONGEST_HEADER_BYTES])
        self._reads = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self._reads += 1
        return super().read(size) if self._reads <= MOST_HEADER_READS else b""


def _check(jpeg: bytes) -> None:
    """Only the header is read here, so that the server never decodes a stranger's picture."""
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(_Header(jpeg), formats=["JPEG"]) as picture:
            width, height = picture.size
    except PIL.Image.DecompressionBombError:
        width = height = MOST_PIXELS
    except (OSError, ValueError):
        raise WinkeyeError("bad_frame", "That frame isn't a JPEG. Send one JPEG as the whole body.") from None
    if width * height > MOST_PIXELS:
        raise WinkeyeError("too_large", f"That frame is over {MOST_PIXELS // 10**6} megapixels. Send 4K or less.")
    if min(width, height) < LEAST_SIDE_PX:
        raise WinkeyeError("bad_frame", f"That frame is only {width} × {height}. Send 1920 × 1080 or more.")


class PhoneFeed:
    """The end in the camera's process. It stands in for a `Feed`, but the server has done the waiting."""

    has_ended = False

    def __init__(self) -> None:
        self.newest: Frame | None = None
        self.progress_s = self._arrived_s = time.monotonic()
        self._repeats, self._trouble = Repeats(), _NOT_YET

    @property
    def trouble(self) -> str | None:
        return (
            _STOPPED if self.newest and time.monotonic() - self._arrived_s > SILENT_AFTER_S else self._trouble or None
        )

    def take(self, posted: Posted | None) -> None:
        self.progress_s = time.monotonic()
        if posted is None:
            return
        self._arrived_s = self.progress_s
        try:
            image = decode_photo(posted.jpeg, "The frame")
        except WinkeyeError:
            self._trouble = _DAMAGED
            return
        if self._repeats.wants(posted.time_s):
            self._repeats.compare(image, posted.time_s)
        self._trouble = _FROZEN if self._repeats.is_frozen else ""
        if not self._trouble:
            self.newest = Frame(image, posted.time_s, mode_of(image, None))

    def frame_after(self, seen: Frame | None, _timeout_s: float) -> Frame | None:
        return None if self.newest is seen else self.newest
