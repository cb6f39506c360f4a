"""Runs the networks, with OpenCV."""

from functools import cache
from importlib.resources import files
from threading import Lock
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Image
from winkeye.calibration.light import Floats
from winkeye.vision.model.channels import FINDER_STRIDE, SCOUT_STRIDE, network_input

# Each network halves its output twice, and doubles it again.
_CELLS_PER_BLOCK = 4
# A network holds its input between calls.
_ONE_AT_A_TIME = Lock()


def scouted(view: Image, felt: Image | Floats) -> Floats:
    """The chance of each `Mark` at each pixel of a wide view. Shape (marks, rows, columns)."""
    return np.stack(
        [enlarged(chances(logits), SCOUT_STRIDE, view) for logits in _run("scout", SCOUT_STRIDE, view, felt)]
    )


def found(view: Image, felt: Image | Floats) -> Floats:
    """The finder's channels for each cell of a close view. Shape (channels, rows, columns)."""
    return _run("finder", FINDER_STRIDE, view, felt)


def chances(logits: Floats) -> Floats:
    return cast(Floats, 0.5 + 0.5 * np.tanh(0.5 * logits))


def enlarged(cells: Floats, stride: int, view: Image) -> Floats:
    """From a network's cells to the pixels of the view that it was given."""
    return cast(Floats, cv2.resize(cells, None, fx=stride, fy=stride)[: view.shape[0], : view.shape[1]])


def _run(name: str, stride: int, view: Image, felt: Image | Floats) -> Floats:
    block = stride * _CELLS_PER_BLOCK
    planes = np.pad(network_input(view, felt), [(0, 0), *((0, -side % block) for side in view.shape[:2])], "edge")
    with _ONE_AT_A_TIME:
        network = _network(name)
        network.setInput(planes[None])
        return np.array(network.forward()[0], np.float32)


@cache
def _network(name: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer((files(__package__) / f"{name}.onnx").read_bytes(), np.uint8))
