"""Runs the networks, with OpenCV."""

from functools import cache
from importlib.resources import files
from threading import Lock
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Image
from winkeye.calibration.light import Floats
from winkeye.vision.model.channels import FINDER_STRIDE, SCOUT_STRIDE, SWAPPED_OUTPUTS, network_input, swapped

# The scout and the finder halve their outputs twice, and double them again.
_CELLS_PER_BLOCK = 4
# A network holds its input between calls.
_ONE_AT_A_TIME = Lock()


def scouted(view: Image, felt: Image | Floats) -> Floats:
    """The chance of each `Mark` at each pixel of a wide view. Shape (marks, rows, columns)."""
    marks = _run("scout", _padded(network_input(view, felt), SCOUT_STRIDE))[0]
    return np.stack([enlarged(chances(logits), SCOUT_STRIDE, view) for logits in marks])


def found(planes: Floats) -> Floats:
    """The finder's channels for each cell of a close view. Shape (channels, rows, columns)."""
    return cast(Floats, _run("finder", _padded(planes, FINDER_STRIDE))[0])


def judged(pairs: Floats) -> Floats:
    """The judge's channels for each pair. It looks both ways round, so that neither wink gains by being first."""
    one_way, other_way = _run("judge", np.concatenate([pairs, swapped(pairs)])).reshape(2, len(pairs), -1)
    return cast(Floats, (one_way + other_way[:, SWAPPED_OUTPUTS]) / 2)


def chances(logits: Floats) -> Floats:
    return cast(Floats, 0.5 + 0.5 * np.tanh(0.5 * logits))


def enlarged(cells: Floats, stride: int, view: Image) -> Floats:
    """From a network's cells to the pixels of the view that it was given."""
    return cast(Floats, cv2.resize(cells, None, fx=stride, fy=stride)[: view.shape[0], : view.shape[1]])


def _padded(planes: Floats, stride: int) -> Floats:
    block = stride * _CELLS_PER_BLOCK
    return np.pad(planes, [(0, 0), *((0, -side % block) for side in planes.shape[1:])], "edge")[None]


def _run(name: str, batch: Floats) -> Floats:
    with _ONE_AT_A_TIME:
        network = _network(name)
        network.setInput(batch)
        return np.array(network.forward(), np.float32)


@cache
def _network(name: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer((files(__package__) / f"{name}.onnx").read_bytes(), np.uint8))
