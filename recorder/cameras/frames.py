"""What every kind of source gives: frames, or the reason why there are none."""

from collections.abc import Callable
from dataclasses import dataclass

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import Source, SourceKind
from winkeye.rules.errors import WinkeyeError

# Play is followed as well at 15 frames a second as at 60, so the rest are never converted.
LEAST_FRAME_GAP_S = 0.06


@dataclass(frozen=True)
class RawFrame:
    image: Callable[[], Image]
    """Converts it to upright RGB with square pixels."""
    frames_per_s: float | None = None
    is_key: bool = True
    """Whether it is a whole picture from the sensor, and not a codec's changes to an earlier one."""


def no_picture(source: Source, remedy: str) -> WinkeyeError:
    code = "unreadable_video" if source.kind is SourceKind.FILE else "no_camera"
    return WinkeyeError(code, f"{source.label} gives no picture. {remedy}")
