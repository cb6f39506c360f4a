"""Winks that lie beyond a drawing, each shown in the margin on its own side with its distance from the pot."""

import math
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from winkeye.rules.diagrams.framing import Frame
from winkeye.rules.diagrams.ink import SYMBOL_RADIUS, Style, arrowhead, disc, label, moved
from winkeye.rules.equipment import Point
from winkeye.rules.position import Wink

MARGIN, SPACING = 6.4, 6.6
LEFT, RIGHT, TOP, BOTTOM = (0, -1), (0, 1), (1, -1), (1, 1)

Edge = tuple[int, int]
"""An axis, and the way along it."""


def exit_of(frame: Frame, at_mm: Point) -> tuple[Edge, Point]:
    """Where a line from the pot leaves the frame."""
    limits = (frame.left_mm, frame.left_mm + frame.width_mm), (frame.top_mm, frame.top_mm + frame.height_mm)
    part, axis = min((limits[axis][at_mm[axis] > 0] / at_mm[axis], axis) for axis in (0, 1) if at_mm[axis])
    return (axis, 1 if at_mm[axis] > 0 else -1), (at_mm[0] * part, at_mm[1] * part)


def pointers(edge: Edge, winks: Sequence[tuple[Wink, Point, Point]], size: Point, style: Style) -> Iterator[Element]:
    """Each wink comes with its place on the mat, and where its line leaves a drawing of this size."""
    axis, way = edge
    ordered, length = sorted(winks, key=lambda each: each[2][1 - axis]), size[1 - axis]
    spacing, along = min(SPACING, length / len(winks)), -math.inf
    for n, (wink, (x_mm, y_mm), leaves) in enumerate(ordered):
        along = min(max(leaves[1 - axis], along + spacing, spacing / 2), length - spacing * (len(winks) - n - 0.5))
        across = size[axis] + MARGIN / 2 if way > 0 else -MARGIN / 2
        x, y = (across, along - 1) if axis == 0 else (along, across + 0.9 * way)
        angle, radius = math.atan2(y_mm, x_mm), SYMBOL_RADIUS[wink.size]
        yield arrowhead((x + (radius + 1.2) * math.cos(angle), y + (radius + 1.2) * math.sin(angle)), angle, 1.4)
        yield moved((x, y), disc(wink.colour, radius, style), class_="wink")
        yield label(f"{math.hypot(x_mm, y_mm) / 10:.0f} cm", (x, y + (-2.7 if edge == BOTTOM else 2.7)), 1.8)
