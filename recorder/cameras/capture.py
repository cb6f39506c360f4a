"""Taking a look through a camera of any kind."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import Source, SourceKind, parse_source, usb_source
from winkeye.recorder.cameras.devices import check_can_list, plugged_in
from winkeye.recorder.cameras.frames import RawFrame, no_picture
from winkeye.recorder.cameras.streams import stream_frames
from winkeye.recorder.cameras.usb import usb_frames
from winkeye.recorder.cameras.video import Video
from winkeye.rules.errors import WinkeyeError

# A recording may open on black, or with somebody in the way. Looking for the mat takes about a second a frame.
TRY_EVERY_S, MOST_TRIES = 1.0, 5
# Of 255. A frame with nothing brighter is too dark to read.
DARK_LEVEL = 40


@dataclass(frozen=True)
class CaptureMode:
    """What a camera really gives, whatever it was asked for."""

    width_px: int
    height_px: int
    frames_per_s: float | None

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, self.height_px


def mode_of(image: Image, frames_per_s: float | None) -> CaptureMode:
    return CaptureMode(image.shape[1], image.shape[0], frames_per_s and round(frames_per_s, 2))


def frames_of(source: Source) -> Generator[RawFrame]:
    """At least one, or it raises. Closing it frees the camera."""
    if source.kind is SourceKind.USB:
        yield from usb_frames(source)
    elif source.kind is SourceKind.NETWORK:
        yield from stream_frames(source)
    elif source.kind is SourceKind.PHONE:
        raise no_picture(source, "A phone is a camera only for a live table. Choose it in the table's set-up.")
    else:
        video = Video(Path(source.target))
        yield from (RawFrame(frame.image, video.frames_per_s) for frame in video)


def grab_frame(source: str) -> Image:
    """One upright RGB frame from a camera's number or address, or the first frame of a video file."""
    with closing(frames_of(parse_source(source))) as frames:
        return next(frames).image()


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


def probe(source: Source) -> CaptureMode:
    with closing(frames_of(source)) as frames:
        frame = next(frames)
        if source.kind is SourceKind.NETWORK:
            # The address of a single photo gives one frame too.
            frame = next(frames)
        return mode_of(frame.image(), frame.frames_per_s)


def usb_cameras(skipping: frozenset[Source] = frozenset()) -> dict[Source, CaptureMode]:
    """The cameras that are plugged in and free."""
    check_can_list()
    found = {}
    for source in map(usb_source, plugged_in().values()):
        if source not in skipping:
            with suppress(WinkeyeError):
                found[source] = probe(source)
    return found
