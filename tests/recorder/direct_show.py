"""USB cameras with the habits that OpenCV's cap_dshow.cpp gives them on Windows."""

import time
from dataclasses import dataclass
from types import SimpleNamespace

import cv2
import numpy as np

from winkeye.recorder.cameras import devices, usb

MJPG, YUY2 = (cv2.VideoWriter.fourcc(*name) for name in ("MJPG", "YUY2"))


@dataclass(eq=False)
class Webcam:
    name: str
    socket: int
    level: int = 100
    """The grey of its pictures."""
    compressed: tuple = ((64, 48), (160, 90))
    uncompressed: tuple = ((64, 48), (160, 90))
    late_frames: int = 0
    """How many times `retrieve` gives up before the first picture."""
    is_busy: bool = False


class DirectShow:
    """A camera's number is its place in `cameras`."""

    def __init__(self, monkeypatch):
        self.cameras, self.opened = [], []
        self.while_opening = lambda: None
        monkeypatch.setattr(devices, "enumerate_cameras", self._list)
        monkeypatch.setattr(cv2, "VideoCapture", self._open)
        monkeypatch.setattr(usb, "WARM_UP_FRAMES", 2)

    def _list(self, _backend):
        return [
            SimpleNamespace(index=number, name=camera.name, path=rf"\\?\usb#vid_046d&pid_085e#{camera.socket}")
            for number, camera in enumerate(self.cameras)
        ]

    def _open(self, number, _backend):
        self.while_opening()
        self.opened.append(_Capture(self.cameras, self.cameras[number]))
        return self.opened[-1]


class _Capture:
    def __init__(self, plugged_in, camera):
        self._plugged_in, self._camera, self._width = plugged_in, camera, None
        self.size, self.fourcc, self.is_released = camera.uncompressed[0], YUY2, False
        self.grabs = self.pictures = 0

    def isOpened(self):
        return not self._camera.is_busy

    def set(self, name, value):
        camera = self._camera
        if name == cv2.CAP_PROP_FOURCC:
            self.fourcc = value if self.size in camera.compressed else YUY2
        elif name == cv2.CAP_PROP_FRAME_WIDTH:
            self._width = value
        elif name == cv2.CAP_PROP_FRAME_HEIGHT:
            # The format is forgotten, and the nearest size of any format is taken.
            sizes = camera.uncompressed + camera.compressed
            self.size = min(sizes, key=lambda size: abs(size[0] - self._width) + abs(size[1] - value))
            self.fourcc = YUY2 if self.size in camera.uncompressed else MJPG

    def get(self, name):
        known = {cv2.CAP_PROP_FOURCC: self.fourcc, cv2.CAP_PROP_FRAME_WIDTH: self.size[0]}
        return float({**known, cv2.CAP_PROP_FPS: 30 if self.fourcc == MJPG else 1}.get(name, -1))

    def grab(self):
        """Waits for nothing."""
        self.grabs += 1
        return self._camera in self._plugged_in

    def retrieve(self):
        time.sleep(0.005)
        if self._camera.late_frames:
            self._camera.late_frames -= 1
            return False, None
        self.pictures += 1
        frame = np.full((self.size[1], self.size[0], 3), self._camera.level if self.pictures > 1 else 0, np.uint8)
        frame[0, 0] = self.pictures % 251
        return True, frame

    def release(self):
        self.is_released = True
