"""Close views for the finder, with what it should mark in them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from training.canvas import Layer
from training.close_views import Shown, close_view
from training.heaps import Body, Role
from training.tiles import Tile
from winkeye.vision.model import channels
from winkeye.vision.model.channels import FINDER_PX_PER_MM, FINDER_STRIDE, Surface

SIDE_PX = 88
_CELLS = SIDE_PX // FINDER_STRIDE
_CELL_MM = FINDER_STRIDE / FINDER_PX_PER_MM
_PEAK_MM = 1.5
_TO_CELLS = np.array([(0.5, 0, -0.25), (0, 0.5, -0.25)])
_ROWS, _COLUMNS = np.indices((_CELLS, _CELLS), np.float32)
UNKNOWN = -9.0


def finder_examples(tiles: Sequence[Tile], rng: Generator) -> list[tuple[Layer, Layer]]:
    """An input, and what the output should be. Its last channel is each cell's `Surface`."""
    tile = tiles[int(rng.integers(len(tiles)))]
    view = close_view(tile, rng, SIDE_PX, is_phone=rng.random() < 0.4)
    wanted = _marks(tile, view.shown)
    wanted[-1] = cv2.warpAffine(
        view.surfaces,
        _TO_CELLS @ view.to_view,
        (_CELLS, _CELLS),
        flags=cv2.INTER_NEAREST,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return [(view.planes, wanted)]


def _marks(tile: Tile, shown: Sequence[Shown]) -> Layer:
    wanted = np.zeros((channels.SURFACES.start + 1, _CELLS, _CELLS), np.float32)
    wanted[channels.COVERED.start :] = UNKNOWN
    on_felt = [body for body in tile.bodies if body.role in (Role.WINK, Role.SQUIDGER)]
    for one in shown:
        body, kind, (column, row) = one.body, one.kind, _TO_CELLS @ (*one.pixel, 1)
        spread = _PEAK_MM * (1 if kind < Surface.OTHER_DISC else 1.5) / _CELL_MM
        peak = np.exp(-((_COLUMNS - np.float32(column)) ** 2 + (_ROWS - np.float32(row)) ** 2) / (2 * spread**2))
        if kind == Surface.POT:
            channel = channels.RIM_CENTRE
        elif kind == Surface.OTHER_DISC:
            channel = channels.OTHER_CENTRE
            wanted[channels.OTHER_RADIUS][peak > 0.4] = np.log(body.radius / channels.USUAL_OTHER_RADIUS_MM)
        else:
            channel = 2 * (kind - Surface.WINK) + (body.radius > 9)
            place = next(number for number, other in enumerate(on_felt) if other is body)
            nearest = peak > np.maximum(wanted[channel], 0.4)
            wanted[channels.COVERED][channel][nearest] = _touches(body, on_felt[place + 1 :])
            wanted[channels.COVERING][channel][nearest] = _touches(body, on_felt[:place])
        np.maximum(wanted[channel], peak, out=wanted[channel])
    return wanted


def _touches(body: Body, others: Sequence[Body]) -> bool:
    return any(np.abs(body.centre - other.centre).max() < 37 and body.overlap(other) > 0 for other in others)
