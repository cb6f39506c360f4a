"""The cameras that are plugged in, as the system lists them."""

import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

# Each backend numbers cameras in its own way, so the one that lists them must open them.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


@dataclass(frozen=True)
class Device:
    name: str
    tag: str
    """Eight hex digits that tell two cameras of one model apart. They hold while it stays in the same socket."""


def plugged_in() -> dict[int, Device]:
    """By number. A number is only a place in the present list, so after an unplugging it names another camera."""
    return {
        camera.index: Device(" ".join((camera.name or "").split()) or "Camera", _tag(camera.path or ""))
        for camera in sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index)
    }


def _tag(path: str) -> str:
    if path.startswith("/dev/"):
        # Linux gives /dev/video0 to whichever camera comes first. This link leads to the socket.
        path = str(Path("/sys/class/video4linux", Path(path).name, "device").resolve())
    return f"{zlib.crc32(path.encode(errors='replace')):08x}"
