"""Where each wink is drawn, and which part of the mat is "the play". Here y runs down, as on the paper."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from winkeye.rules.equipment import POT_RIM_RADIUS_MM, Mat, Point
from winkeye.rules.movement import Move
from winkeye.rules.piles import piles
from winkeye.rules.position import Position, State

# In a column of 8 cm, this keeps a small wink over 2 mm across.
WIDEST_MM = 480.0
NARROWEST_MM = 200.0
MARGIN_MM = 24.0
# Winks this near are always shown.
BY_THE_POT_MM = 140.0


@dataclass(frozen=True)
class Frame:
    left_mm: float
    top_mm: float
    width_mm: float
    height_mm: float

    @classmethod
    def around(cls, points: Iterable[Point], margin_mm: float) -> "Frame":
        xs, ys = zip(*points, strict=True)
        left, top = min(xs) - margin_mm, min(ys) - margin_mm
        return cls(left, top, max(xs) + margin_mm - left, max(ys) + margin_mm - top)

    @classmethod
    def of_mat(cls, mat: Mat) -> "Frame":
        return cls(-mat.length_mm / 2, -mat.width_mm / 2, mat.length_mm, mat.width_mm)

    def holds(self, point: Point, margin_mm: float = 0.0) -> bool:
        x, y = point[0] - self.left_mm, point[1] - self.top_mm
        return min(x, y, self.width_mm - x, self.height_mm - y) >= margin_mm


def flipped(point: Point) -> Point:
    return point[0], -point[1]


def places(position: Position) -> dict[str, Point]:
    """Of the winks on the mat. One with no place of its own is put beside a wink of its pile, or else left out."""
    found = {w.id: flipped(w.mm) for w in position.winks if w.mm and (w.in_play or w.state is State.UNPLAYED)}
    pairs = [pair for squop in position.squops for pair in ((squop.over, squop.under), (squop.under, squop.over))]
    while pair := next(((known, other) for known, other in pairs if known in found and other not in found), None):
        (x, y), apart_mm = found[pair[0]], position.wink(pair[0]).size.radius_mm
        spots = [
            (x + apart_mm * math.cos(n * math.pi / 6), y + apart_mm * math.sin(n * math.pi / 6)) for n in range(12)
        ]
        others = [at for wink_id, at in found.items() if wink_id != pair[0]]
        found[pair[1]] = max(spots, key=lambda spot: min((math.dist(spot, at) for at in others), default=0.0))
    return found


def the_play(position: Position, moves: Sequence[Move]) -> Frame:
    """The pot, and then as much as fits of the piles, the last shot and the other winks, in that order."""
    at = {wink_id: place for wink_id, place in places(position).items() if position.wink(wink_id).in_play}
    wishes = [
        [place for place in at.values() if math.hypot(*place) < BY_THE_POT_MM],
        *([at[wink_id] for wink_id in pile if wink_id in at] for pile in piles(position)),
        *([at[now.id]] for _, now in moves if now.id in at),
        *([flipped(was.mm)] for was, _ in moves if was.mm and was.in_play),
        *([place] for place in sorted(at.values(), key=lambda place: math.hypot(*place))),
    ]
    kept = [(way * POT_RIM_RADIUS_MM, way * POT_RIM_RADIUS_MM) for way in (-1, 1)]
    for wish in wishes:
        wider = Frame.around([*kept, *wish], MARGIN_MM)
        kept += wish if max(wider.width_mm, wider.height_mm) <= WIDEST_MM else []
    least = Frame.around(kept, MARGIN_MM)
    width = max(least.width_mm, least.height_mm, NARROWEST_MM)
    height = max(least.height_mm, width / 2)
    return Frame(
        least.left_mm - (width - least.width_mm) / 2, least.top_mm - (height - least.height_mm) / 2, width, height
    )
