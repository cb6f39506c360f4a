"""A live source's newest frame. A thread drains the source, and opens it again whenever it fails."""

import logging
import threading
import time
import traceback
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import Source, SourceKind
from winkeye.recorder.cameras.capture import CaptureMode, frames_of, mode_of
from winkeye.recorder.cameras.frames import LEAST_FRAME_GAP_S
from winkeye.recorder.cameras.repeats import Repeats
from winkeye.recorder.cameras.video import Video
from winkeye.rules.errors import WinkeyeError

RETRY_S = 1.0
# Opening a frozen camera again often cures it.
REOPEN_FROZEN_AFTER_S = 5.0


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    time_s: float
    """`time.monotonic()` when it arrived, or for a video file when it was due."""
    mode: CaptureMode
    leaps: int = 0
    """How often a video file's stamps have leapt so far."""


class Feed:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._repeats = Repeats()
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
            except Exception as error:  # noqa: BLE001 (the thread's outermost guard)
                self._note_fault(error)
            self.progress_s = time.monotonic()
            if self._closed.wait(RETRY_S):
                return

    def _note_fault(self, error: Exception) -> None:
        """The error's own words are left out, since they may hold the camera's password."""
        trouble = (
            f"{self._source.label} couldn't be read ({type(error).__name__}), and is being opened again. "
            "If this lasts, enter shots by hand and report the error that the server printed."
        )
        if trouble != self.trouble:
            logging.getLogger(__name__).error("%s\n%s", trouble, "".join(traceback.format_tb(error.__traceback__)))
        self.trouble = trouble

    def _drain(self) -> None:
        opened_s, repeats = time.monotonic(), self._repeats
        with closing(frames_of(self._source)) as frames:
            for frame in frames:
                if self._closed.is_set():
                    return
                self.progress_s = now_s = time.monotonic()
                is_compared = frame.is_key and repeats.wants(now_s)
                if not (is_compared or self._wants(now_s)):
                    continue
                image = frame.image()
                if is_compared:
                    repeats.compare(image, now_s)
                if not repeats.is_frozen:
                    self._publish(Frame(image, now_s, mode_of(image, frame.frames_per_s)))
                    continue
                self.trouble = (
                    f"{self._source.label} keeps sending the same picture. Check that its lens isn't covered and "
                    "its app is on the screen, or switch it off and on."
                )
                if is_compared and now_s - opened_s >= REOPEN_FROZEN_AFTER_S:
                    return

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
                self._publish(Frame(image, due_s, mode_of(image, video.frames_per_s), frame.leaps))
        self.trouble, self.has_ended = video.cut_short, True

    def _wants(self, time_s: float) -> bool:
        return self.newest is None or time_s - self.newest.time_s >= LEAST_FRAME_GAP_S

    def _publish(self, frame: Frame) -> None:
        with self._arrived:
            self.newest, self.trouble = frame, None
            self._arrived.notify_all()
