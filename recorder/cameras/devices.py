"""The cameras that are plugged in, as the system lists them."""

import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import cv2

from winkeye.rules.errors import WinkeyeError

try:
    from cv2_enumerate_cameras import enumerate_cameras

    CAN_LIST = True
except ImportError:  # Windows' N editions lack the media libraries that it loads.
    CAN_LIST = False

# Each backend numbers cameras in its own way, so the one that lists them must open them.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


@dataclass(frozen=True)
class Device:
    name: str
    tag: str
    """Eight hex digits that tell two cameras of one model apart. They hold while it stays in the same socket."""


def plugged_in() -> dict[int, Device]:
    """By number. A number is only a place in the present list, so after an unplugging it names another camera."""
    cameras = enumerate_cameras(BACKEND) if CAN_LIST else []
    return {
        camera.index: Device(" ".join((camera.name or "").split()) or "Camera", _tag(camera.path or ""))
        for camera in sorted(cameras, key=lambda camera: camera.index)
    }


def check_can_list() -> None:
    if not CAN_LIST:
        raise WinkeyeError(
            "no_camera",
            "This system lacks the media libraries for USB cameras. On an N edition of Windows, add the Media Feature "
            "Pack under Optional features in Settings. A phone or a network camera works without it.",
        )


def keep_list_fresh() -> None:
    """For a process's main thread to call now and then. A Mac tells no other that a camera has come or gone."""
    if BACKEND == cv2.CAP_AVFOUNDATION:
        plugged_in()


def _tag(path: str) -> str:
    if path.startswith("/dev/"):
        # Linux gives /dev/video0 to whichever camera comes first. This link leads to the socket.
        path = str(Path("/sys/class/video4linux", Path(path).name, "device").resolve())
    return f"{zlib.crc32(path.encode(errors='replace')):08x}"
