"""Small pictures kept with events, as evidence for the scorer."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import PIL.Image
import PIL.ImageDraw

from winkeye.rules.equipment import Point
from winkeye.rules.position import Wink

# A large wink and its neighbours' edges.
CLOSE_UP_MARGIN_MM = 35.0
CLOSE_UP_PX = 480
# Far enough out to leave the edges that are in question plain to see.
RING_CLEAR_MM = 3.0
RING_COLOUR = "#ff2bd6"


@dataclass(frozen=True)
class Area:
    """A part of a frame or photo, in the pixels that winks' `pixel` is measured in."""

    left: int
    top: int
    right: int
    bottom: int
    px_per_mm: float

    def holds(self, pixels: Sequence[Point]) -> bool:
        return all(self.left <= column < self.right and self.top <= row < self.bottom for column, row in pixels)


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    """Shows `area`, at any size."""
    area: Area


def close_up(picture: Picture, pixels: Sequence[Point], ringed: Sequence[Wink] = ()) -> bytes:
    """An enlarged JPEG of the part round some pixels, with a ring just outside each of some winks."""
    area = picture.area
    margin = CLOSE_UP_MARGIN_MM * area.px_per_mm
    columns, rows = [column - area.left for column, _ in pixels], [row - area.top for _, row in pixels]
    with PIL.Image.open(io.BytesIO(picture.jpeg)) as image:
        scale = image.width / (area.right - area.left)
        left, top = (max(0.0, (min(values) - margin) * scale) for values in (columns, rows))
        right = min(image.width, (max(columns) + margin) * scale)
        bottom = min(image.height, (max(rows) + margin) * scale)
        zoom = CLOSE_UP_PX / max(right - left, bottom - top)
        size = (max(1, round((right - left) * zoom)), max(1, round((bottom - top) * zoom)))
        enlarged = image.resize(size, PIL.Image.Resampling.BICUBIC, (left, top, right, bottom))
    pen = PIL.ImageDraw.Draw(enlarged)
    for (column, row), kind in ((wink.pixel, wink.size) for wink in ringed if wink.pixel):
        centre = ((column - area.left) * scale - left) * zoom, ((row - area.top) * scale - top) * zoom
        pen.circle(centre, (kind.radius_mm + RING_CLEAR_MM) * area.px_per_mm * scale * zoom, None, RING_COLOUR, 3)
    out = io.BytesIO()
    enlarged.save(out, "JPEG", quality=90)
    return out.getvalue()
