"""A network camera's frames, through PyAV, and what to do when its address gives none."""

import math
import time
from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import chain, islice

import av
from av.container import InputContainer

from winkeye.recorder.cameras.addresses import Source
from winkeye.recorder.cameras.decoding import WITHIN_LIMITS, RgbConverter, decoded, video_stream
from winkeye.recorder.cameras.frames import LEAST_FRAME_GAP_S, RawFrame, no_picture

OPEN_TIMEOUT_S = 10.0
READ_TIMEOUT_S = 4.0
# Nothing decodes before a key frame, and cameras send them as much as 10 s apart.
KEY_FRAME_TIMEOUT_S = 22.0
# Each decoding thread after the first holds a frame back, but one alone can't keep up with a fast 4K camera.
MOST_HELD_BACK_S, MOST_THREADS = 0.11, 4
# Enough to tell the frame rate by. What a stream states is often made up.
PACKETS_TIMED = 4

_OPTIONS = WITHIN_LIMITS | {
    # Wi-Fi loses UDP packets, and each loss smears the picture until the next key frame.
    "rtsp_flags": "prefer_tcp",
    "allowed_media_types": "video",
    # FFmpeg would otherwise study a stream for 5 s before giving any of it.
    "analyzeduration": "500000",
    "fpsprobesize": "0",
    # A camera signs its own certificate, so there is nothing to check it against.
    "tls_verify": "0",
}

_UNREACHED = "Check that it is switched on and on this network, and check its address."
_REFUSED = "Nothing answers on that port. Check that the camera's app is running, and check the number after the colon."
_LOCKED = "It refused the name or password. Check them, and give them as in rtsp://name:password@host/path."
_NO_PATH = "It answers, but has nothing at that address. Check the part after the port against the camera's manual."
_NOT_RTSP = "It answers, but sends no video. Check that it is filming, and that this is its port for RTSP."
_HOME_PAGE = (
    "It answers, but not with video, so this may be the app's home page. "
    "Check that page for the video's own address, which often ends in /video."
)
_ONE_PHOTO = "That address is of a single photo. Check the app for its video's address, which often ends in /video."
_NO_KEY_FRAME = (
    "Its video can't be decoded. Check that it is H.264, H.265 or MJPEG, with a key frame every few seconds."
)


def stream_frames(source: Source) -> Generator[RawFrame]:
    """Each at the size that it was sent. Ends only by raising."""
    due_s = time.monotonic() + KEY_FRAME_TIMEOUT_S
    try:
        timeouts = (OPEN_TIMEOUT_S, READ_TIMEOUT_S)
        with av.open(source.target, options=_OPTIONS, timeout=timeouts, metadata_errors="replace") as container:
            yield from _frames_in(container, source, due_s)
    except av.FFmpegError as error:
        # FFmpeg's error holds the whole address, password included.
        raise no_picture(source, _remedy(error, source)) from None


def _frames_in(container: InputContainer, source: Source, due_s: float) -> Iterator[RawFrame]:
    if (stream := video_stream(container)) is None:
        raise no_picture(source, _not_video(source))
    packets, is_all_key = container.demux(stream), stream.codec_context.codec.intra_only
    converter, count, decoded_s = RgbConverter(), 0, -math.inf
    try:
        timed = list(islice(packets, 0 if is_all_key else PACKETS_TIMED))
        stream.thread_type = "FRAME"
        stream.thread_count = threads_for([float(each.pts * each.time_base) for each in timed if each.pts is not None])
        for packet in chain(timed, packets):
            # No MJPEG frame depends on another, so those that come too fast needn't be decoded.
            if is_all_key and time.monotonic() - decoded_s < LEAST_FRAME_GAP_S:
                continue
            for frame in decoded(stream, packet):
                count, decoded_s = count + 1, time.monotonic()
                due_s = decoded_s + KEY_FRAME_TIMEOUT_S
                aspect = stream.codec_context.sample_aspect_ratio or stream.sample_aspect_ratio
                image = partial(converter.upright, frame, aspect, (frame.width, frame.height))
                # An MJPEG stream states no rate, and FFmpeg then makes one up.
                yield RawFrame(image, frames_per_s=None, is_key=bool(frame.key_frame))
            if time.monotonic() > due_s:
                raise no_picture(source, _NO_KEY_FRAME)
    except av.InvalidDataError:
        # It was video when it was opened, so it has been cut off part way through a frame.
        raise no_picture(source, _UNREACHED) from None
    is_photo = count == 1 and container.format.name.endswith(("_pipe", "image2", "mjpeg"))
    raise no_picture(source, _ONE_PHOTO if is_photo else _UNREACHED)


def threads_for(times_s: Sequence[float]) -> int:
    """How many threads may decode a stream whose first frames have these times."""
    if len(set(times_s)) < 2:
        return 1
    gap_s = (max(times_s) - min(times_s)) / (len(set(times_s)) - 1)
    return min(MOST_THREADS, 1 + int(MOST_HELD_BACK_S / gap_s))


def _not_video(source: Source) -> str:
    return _HOME_PAGE if source.target.startswith("http") else _NOT_RTSP


def _remedy(error: av.FFmpegError, source: Source) -> str:
    match error:
        case av.HTTPUnauthorizedError() | av.HTTPForbiddenError():
            return _LOCKED
        case av.HTTPNotFoundError():
            return _NO_PATH
        case av.InvalidDataError():
            return _not_video(source)
        case ConnectionRefusedError():
            return _REFUSED
    return _UNREACHED
