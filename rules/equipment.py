"""Sizes of the mat, baselines, pot, winks and squidgers, in millimetres."""

import math
from dataclasses import dataclass
from enum import StrEnum

Point = tuple[float, float]

WINK_THICKNESS_MM = 1.5
POT_HEIGHT_MM = 38.0
POT_RIM_RADIUS_MM = 24.0
POT_BASE_RADIUS_MM = 19.0


class Colour(StrEnum):
    """In the order of play.

    >>> winkeye.Colour("red") == "red"
    True
    """

    BLUE = "blue"
    GREEN = "green"
    RED = "red"
    YELLOW = "yellow"


class Size(StrEnum):
    """Each colour has two large winks and four small.

    >>> winkeye.Size.LARGE.radius_mm
    11.0
    """

    LARGE = "large"
    SMALL = "small"

    @property
    def radius_mm(self) -> float:
        return 11.0 if self is Size.LARGE else 8.0

    @property
    def numbers(self) -> range:
        """What the ids of a colour's winks of this size end in."""
        return range(1, 3) if self is Size.LARGE else range(3, 7)


WINKS_PER_COLOUR = sum(len(size.numbers) for size in Size)

# On a full-size mat this puts the baselines three feet from the centre.
BASELINE_FROM_CORNER_MM = 108.0
# How far inside the field of play a wink that went off comes back.
PUT_BACK_MM = 22.0


@dataclass(frozen=True)
class Mat:
    length_mm: float = 1828.8
    width_mm: float = 914.4

    def behind_baseline_mm(self, point: Point) -> float:
        """How far a point, measured from the mat's centre, is behind the nearest baseline. Negative in front."""
        diagonal = math.hypot(self.length_mm, self.width_mm)
        along = (self.length_mm * abs(point[0]) + self.width_mm * abs(point[1])) / diagonal
        return along - (diagonal / 2 - BASELINE_FROM_CORNER_MM)

    def inside_edge_mm(self, point: Point) -> float:
        """How far a point, measured from the mat's centre, is inside the nearest edge. Negative outside."""
        return min(self.length_mm / 2 - abs(point[0]), self.width_mm / 2 - abs(point[1]))

    def is_in_field(self, point: Point) -> bool:
        """The edges and the baselines bound the field of play. A played wink whose centre is outside has gone off."""
        return self.inside_edge_mm(point) >= 0 and self.behind_baseline_mm(point) <= 0

    def put_back(self, point: Point) -> Point:
        """Where a wink that went off at this point comes back, before it is moved clear of others."""
        x, y = (
            max(PUT_BACK_MM - side / 2, min(side / 2 - PUT_BACK_MM, at))
            for at, side in zip(point, (self.length_mm, self.width_mm), strict=True)
        )
        step = max(0.0, self.behind_baseline_mm((x, y)) + PUT_BACK_MM) / math.hypot(self.length_mm, self.width_mm)
        return x - math.copysign(step * self.length_mm, x), y - math.copysign(step * self.width_mm, y)


TOURNAMENT_MAT = Mat()
