"""From FFmpeg's packets to upright RGB pictures, for files and network cameras alike."""

from collections.abc import Sequence
from fractions import Fraction

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from winkeye.calibration.geometry import Image
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import conversion_to_srgb

# 8K. A small file can claim frames that would take all the memory there is.
MOST_PIXELS = 36_000_000
WITHIN_LIMITS = {"max_pixels": str(MOST_PIXELS)}
"""For `av.open`, which decodes a frame to learn about the stream."""
# No format's pixels are more oblong, so a greater ratio is a fault in the header.
MOST_OBLONG = 4
# By FFmpeg's angle, which is anticlockwise.
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The main one, if FFmpeg can decode it. One that is too large is refused, and its container closed."""
    stream = container.streams.best("video")
    if not (isinstance(stream, av.VideoStream) and stream.codec_context):
        return None
    if stream.width * stream.height > MOST_PIXELS:
        message = f"That video is {stream.width} × {stream.height}, which is over 8K. Film it or save it in 4K or less."
        container.close()
        raise WinkeyeError("too_large", message)
    stream.codec_context.options = dict(WITHIN_LIMITS)
    return stream


def decoded(stream: av.VideoStream, packet: "av.Packet[av.VideoStream]") -> Sequence[av.VideoFrame]:
    """Nothing for a damaged packet, or one that comes before the first key frame."""
    try:
        return stream.decode(packet)
    except av.FFmpegError:
        return ()


class RgbConverter:
    """One for each source, since it keeps FFmpeg's tables from frame to frame."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def upright(self, frame: av.VideoFrame, pixel_aspect: Fraction | None, size_px: tuple[int, int]) -> Image:
        """Scaled to `size_px`, then stretched until its pixels are square. Camcorders and CCTV store oblong ones."""
        colours = conversion_to_srgb(frame.color_trc, frame.color_primaries)
        rgb = self._reformatter.reformat(frame, *size_px, "rgb24", interpolation="BICUBIC", threads=1, **colours)
        image: cv2.typing.MatLike = rgb.to_ndarray()
        if pixel_aspect and pixel_aspect != 1 and 1 / MOST_OBLONG <= pixel_aspect <= MOST_OBLONG:
            across, down = max(float(pixel_aspect), 1.0), max(float(1 / pixel_aspect), 1.0)
            image = cv2.resize(image, None, fx=across, fy=down, interpolation=cv2.INTER_LINEAR)
        if (angle := frame.rotation % 360) in _TURNS:
            image = cv2.rotate(image, _TURNS[angle])
        return np.ascontiguousarray(image, np.uint8)
