"""How the winks truly lie. Places are in millimetres from the middle of the mat, and names are ids."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from winkeye.rules.equipment import POT_RIM_RADIUS_MM, TOURNAMENT_MAT, Colour, Mat, Point
from winkeye.rules.position import FULL_SET, Position, Squop, State

_CORNERS = dict(zip(Colour, ((1, 1), (1, -1), (-1, -1), (-1, 1)), strict=True))
# From the corner, for the two large winks and then the four small.
_HOMES_MM = ((20, 20), (20, 50), (48, 18), (46, 44), (72, 20), (18, 80))
# Points spread evenly over a face of radius 1.
FACE = np.sqrt((np.arange(60) + 0.5) / 60) * np.exp(2.39996j * np.arange(60))


def radius_mm(name: str) -> float:
    return FULL_SET[name].size.radius_mm


def home_mm(name: str, mat: Mat) -> Point:
    (x, y), (across, up) = _CORNERS[FULL_SET[name].colour], _HOMES_MM[int(name[-1]) - 1]
    return x * (mat.length_mm / 2 - across), y * (mat.width_mm / 2 - up)


def at_home(mat: Mat) -> dict[str, Point]:
    return {name: home_mm(name, mat) for name in FULL_SET}


@dataclass
class Table:
    mat: Mat = TOURNAMENT_MAT
    winks: dict[str, Point] = field(default_factory=dict)
    """From the bottom up."""
    potted: dict[str, Point] = field(default_factory=dict)
    """From the middle of the pot, and from the bottom up."""
    pot_mm: Point = (0.0, 0.0)
    hand_mm: Point | None = None
    squidgers: list[tuple[Point, float]] = field(default_factory=list)
    strangers: dict[str, Point] = field(default_factory=dict)
    """Discs that look like the winks that they are named after."""

    def copy(self) -> "Table":
        return replace(self, winks=dict(self.winks), potted=dict(self.potted))

    def move(self, name: str, mm: Point | None) -> None:
        """It lands on top. With no place, it leaves the table."""
        self.winks.pop(name, None)
        self.potted.pop(name, None)
        if mm:
            self.winks[name] = mm

    def pot(self, name: str, mm: Point | None = None) -> None:
        self.move(name, None)
        angle = 2.4 * len(self.potted)
        self.potted[name] = mm or (7 * math.cos(angle), 7 * math.sin(angle))

    def is_played(self, name: str) -> bool:
        return name in self.winks and self.mat.behind_baseline_mm(self.winks[name]) <= 0

    def overlaps(self, least_mm: float = 0.0) -> Iterator[tuple[str, str, float]]:
        """The upper wink, the lower, and by how much they overlap."""
        for (lower, one), (upper, other) in combinations(self.winks.items(), 2):
            if (overlap_mm := radius_mm(lower) + radius_mm(upper) - math.dist(one, other)) > least_mm:
                yield upper, lower, overlap_mm

    def showing(self, name: str) -> float:
        """The share of its face that a camera overhead sees."""
        above = list(self.winks)[list(self.winks).index(name) + 1 :]
        covers = [(self.pot_mm, POT_RIM_RADIUS_MM), *self.squidgers, *((self.winks[n], radius_mm(n)) for n in above)]
        return share_showing(self.winks[name], radius_mm(name), covers)

    def position(self, least_overlap_mm: float = 0.0) -> Position:
        def state(name: str) -> State:
            on_mat = State.FREE if self.is_played(name) else State.UNPLAYED
            return on_mat if name in self.winks else State.POTTED if name in self.potted else State.UNSEEN

        winks = (replace(wink, state=state(name), mm=self.winks.get(name)) for name, wink in FULL_SET.items())
        return Position.of(winks, (Squop(*each) for each in self.overlaps(least_overlap_mm)))


def share_showing(mm: Point, its_radius_mm: float, covers: list[tuple[Point, float]]) -> float:
    near = [(complex(*at), reach) for at, reach in covers if math.dist(at, mm) < reach + its_radius_mm]
    face = complex(*mm) + its_radius_mm * FACE
    return float(np.all([abs(face - at) >= reach for at, reach in near], axis=0).mean()) if near else 1.0
