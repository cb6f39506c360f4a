"""A video file, frame by frame."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import Source, SourceKind, parse_source
from winkeye.recorder.cameras.capture import grab_frame, no_picture, open_capture, retrieved

# Some formats only estimate their length, and count a longer sound track in it.
LENGTH_SLACK_S = 1.0
# A recording may open on black, or with somebody in the way. Looking for the mat takes about a second a frame.
TRY_EVERY_S, MOST_TRIES = 1.0, 5
# Of 255. A frame with nothing brighter is too dark to read.
DARK_LEVEL = 40


@dataclass(frozen=True)
class VideoFrame:
    time_s: float
    image: Callable[[], Image]
    """Converts the frame to upright RGB. Call it before taking the next frame, or not at all to save the work."""


class Video:
    """Iterate over it once. Afterwards `cut_short` says whether the file ended early."""

    def __init__(self, path: Path) -> None:
        self._source = Source(SourceKind.FILE, path.name, str(path.absolute()))
        self._capture = open_capture(self._source)
        self._frames_promised = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.frames_per_s = rate if rate > 0 else None
        self.duration_s = self._frames_promised / rate if rate > 0 and self._frames_promised > 0 else None
        self.cut_short: str | None = None

    def __iter__(self) -> Iterator[VideoFrame]:
        frames, time_s = 0, 0.0
        try:
            while self._capture.grab():
                frames += 1
                # Phones vary their frame rate, so a frame's number doesn't give its time.
                time_s = max(time_s, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
                yield VideoFrame(time_s, partial(retrieved, self._capture, self._source))
        finally:
            self._capture.release()
        if not frames:
            raise no_picture(self._source)
        if self.duration_s and frames < self._frames_promised and time_s < self.duration_s - LENGTH_SLACK_S:
            self.cut_short = (
                f"{self._source.label} is cut short at {time_s:.0f} s of {self.duration_s:.0f} s, "
                "so later shots are missing. Copy the file again to get them."
            )


def usable_frames(name: str) -> Iterator[Image]:
    """A few frames from where a video stops being dark, or a camera's present one."""
    if parse_source(name).kind is not SourceKind.FILE:
        yield grab_frame(name)
        return
    due_s, tries = 0.0, 0
    for frame in Video(Path(name)):
        if frame.time_s >= due_s:
            due_s, image = frame.time_s + TRY_EVERY_S, frame.image()
            if np.percentile(image[::8, ::8], 95) > DARK_LEVEL:
                yield image
                if (tries := tries + 1) == MOST_TRIES:
                    return
