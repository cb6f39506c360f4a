"""A live source's newest frame. A thread drains the source, and opens it again whenever it fails."""

import threading
import time
from dataclasses import dataclass
from pathlib import Path

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import Source, SourceKind
from winkeye.recorder.cameras.capture import CaptureMode, mode_of, no_picture, open_capture, retrieved
from winkeye.recorder.cameras.video import Video
from winkeye.rules.errors import WinkeyeError

# Play is followed as well at 15 frames a second as at 60, so the rest are never converted.
LEAST_FRAME_GAP_S = 0.06
RETRY_S = 1.0


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    time_s: float
    """`time.monotonic()` when it arrived, or for a video file when it was due."""
    mode: CaptureMode


class Feed:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._arrived = threading.Condition()
        self._closed = threading.Event()
        self.newest: Frame | None = None
        self.trouble: str | None = None
        self.has_ended = False
        self.progress_s = time.monotonic()
        """When the driver last returned from a call. If this stops, only ending the process frees the camera."""
        self._thread = threading.Thread(target=self._run, name="feed", daemon=True)
        self._thread.start()

    def frame_after(self, seen: Frame | None, timeout_s: float) -> Frame | None:
        """The newest frame, if it isn't `seen`. Frames that came in between are dropped, so lag can't build up."""
        with self._arrived:
            return self.newest if self._arrived.wait_for(lambda: self.newest is not seen, timeout_s) else None

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run(self) -> None:
        while not self.has_ended:
            try:
                self._play() if self._source.kind is SourceKind.FILE else self._drain()
            except WinkeyeError as error:
                self.trouble = error.message
            self.progress_s = time.monotonic()
            if self._closed.wait(RETRY_S):
                return

    def _drain(self) -> None:
        capture = open_capture(self._source)
        try:
            while not self._closed.is_set():
                if not capture.grab():
                    raise no_picture(self._source)
                self.progress_s = now_s = time.monotonic()
                if self._wants(now_s):
                    image = retrieved(capture, self._source)
                    self._publish(Frame(image, now_s, mode_of(capture, self._source, image)))
        finally:
            capture.release()

    def _play(self) -> None:
        video = Video(Path(self._source.target))
        began_s = time.monotonic()
        for frame in video:
            due_s = began_s + frame.time_s
            if self._closed.wait(max(0.0, due_s - time.monotonic())):
                return
            self.progress_s = time.monotonic()
            if self._wants(due_s):
                image = frame.image()
                self._publish(Frame(image, due_s, CaptureMode(image.shape[1], image.shape[0], video.frames_per_s)))
        self.trouble, self.has_ended = video.cut_short, True

    def _wants(self, time_s: float) -> bool:
        return self.newest is None or time_s - self.newest.time_s >= LEAST_FRAME_GAP_S

    def _publish(self, frame: Frame) -> None:
        with self._arrived:
            self.newest, self.trouble = frame, None
            self._arrived.notify_all()
