"""A video file, frame by frame."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import av

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import Source, SourceKind
from winkeye.recorder.cameras.decoding import RgbConverter, decoded, video_stream
from winkeye.recorder.cameras.frames import no_picture
from winkeye.recorder.cameras.timeline import timed
from winkeye.rules.errors import WinkeyeError

# Some formats only estimate their length, and count a longer sound track in it.
LENGTH_SLACK_S = 1.0

_UNPLAYABLE = "Check that it is a video that plays. An MP4 whose recording was interrupted needs repairing first."


@dataclass(frozen=True)
class VideoFrame:
    time_s: float
    image: Callable[[], Image]
    """Converts the frame to upright RGB. Call it before taking the next frame, or not at all to save the work."""
    leaps: int = 0
    """As a `Moment`'s."""


class Video:
    """Iterate over it once. Afterwards `cut_short` says whether the file ended early."""

    def __init__(self, path: Path) -> None:
        self._source = Source(SourceKind.FILE, path.name, str(path.absolute()))
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            raise WinkeyeError(
                "unreadable_video",
                f"There is no file {path.name}. Check its name and folder, "
                "or give a camera's number from `winkeye cameras`.",
            )
        try:
            self._container = av.open(self._source.target, metadata_errors="replace")
        except av.FFmpegError:
            raise no_picture(self._source, _UNPLAYABLE) from None
        if (stream := video_stream(self._container)) is None:
            self._container.close()
            raise no_picture(self._source, _UNPLAYABLE)
        self._stream, stream.thread_type = stream, "AUTO"
        # FFmpeg says 25 for a raw stream, whose own header knows better.
        is_raw = av.format.Flags.no_timestamps in av.format.Flags(self._container.format.flags)
        rate = float((is_raw and stream.codec_context.framerate) or stream.average_rate or stream.guessed_rate or 0)
        self._frames_promised = stream.frames or round(rate * (self._container.duration or 0) / av.time_base)
        self.frames_per_s = rate or None
        self.duration_s = self._frames_promised / rate if rate and self._frames_promised > 0 else None
        self.cut_short: str | None = None

    def __iter__(self) -> Iterator[VideoFrame]:
        """Every frame has the size of the first."""
        converter, aspect = RgbConverter(), self._stream.sample_aspect_ratio
        frames, time_s, size_px = 0, 0.0, None
        with self._container:
            for moment, frame in timed(self._stamped()):
                frames, time_s, size_px = frames + 1, moment.time_s, size_px or (frame.width, frame.height)
                yield VideoFrame(time_s, partial(converter.upright, frame, aspect, size_px), moment.leaps)
        if not frames:
            raise no_picture(self._source, _UNPLAYABLE)
        if self.duration_s and frames < self._frames_promised and time_s < self.duration_s - LENGTH_SLACK_S:
            self.cut_short = (
                f"{self._source.label} is cut short at {time_s:.0f} s of {self.duration_s:.0f} s, "
                "so later shots are missing. Copy the file again to get them."
            )

    def _stamped(self) -> Iterator[tuple[float, av.VideoFrame]]:
        """Phones vary their frame rate, so a frame's number gives its time only where nothing else does."""
        stream = self._stream
        # What can't be read is taken for the end of the file.
        with suppress(av.FFmpegError):
            frames = (each for packet in self._container.demux(stream) for each in decoded(stream, packet))
            for number, frame in enumerate(frames):
                yield number / (self.frames_per_s or 1) if frame.pts is None else frame.time, frame
