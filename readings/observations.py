"""What a camera saw at one moment, as plain data. Places are in millimetres from the middle of the mat."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from winkeye.readings.reading import Reading
from winkeye.rules.equipment import Colour, Point, Size

REGION_CELL_MM = 12.0


@dataclass(frozen=True)
class Disc:
    """Something that may be a wink. Odds are logarithms, and are the reader's own, before any calibration."""

    key: int
    """The same in each observation, until its place is read again."""
    colour: Colour
    size: Size
    mm: Point
    pixel: Point
    error_mm: float
    odds: float
    """That it is there at all."""
    size_odds: float = 10.0
    next_colour: Colour | None = None
    colour_odds: float = 10.0


@dataclass(frozen=True)
class Overlap:
    """Two discs, by their keys, that overlap or nearly do."""

    over: int
    under: int
    touch_odds: float
    order_odds: float


@dataclass(frozen=True)
class PotView:
    base_mm: Point
    rim_mm: Point
    """Where the middle of the rim seems to be, against the felt."""
    shown_mm2: tuple[float, ...]
    """How much of each colour shows inside, in the order of play."""
    floor_seen: float = 1.0
    blends_in: Colour | None = None
    """The colour of wink that looks like the pot."""


@dataclass(frozen=True)
class Region:
    """Square cells, `REGION_CELL_MM` wide, counted from the middle of the mat."""

    runs: tuple[tuple[int, int, int], ...] = ()
    """Each is a row, its first column, and the column after its last."""

    @classmethod
    def of(cls, mask: NDArray[np.bool_], first_row: int, first_column: int) -> "Region":
        rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
        ends = (columns + first_column).tolist()
        return cls(tuple(zip((rows[::2] + first_row).tolist(), ends[::2], ends[1::2], strict=True)))

    def holds(self, mm: Point) -> bool:
        column = mm[0] // REGION_CELL_MM
        return any(first <= column < stop for first, stop in self._by_row.get(int(mm[1] // REGION_CELL_MM), ()))

    def touches(self, mm: Point, reach_mm: float) -> bool:
        """Whether it holds a corner of the square round a place."""
        steps = (-reach_mm, reach_mm)
        return bool(self.runs) and any(self.holds((mm[0] + x, mm[1] + y)) for x in steps for y in steps)

    @cached_property
    def _by_row(self) -> dict[int, list[tuple[int, int]]]:
        rows: dict[int, list[tuple[int, int]]] = {}
        for row, first, stop in self.runs:
            rows.setdefault(row, []).append((first, stop))
        return rows


class Lapse(StrEnum):
    """Why play may have gone unseen."""

    BLINK = "blink"
    """Frames were missing, or couldn't be read, just before this one."""
    LEAP = "leap"
    """The frames' times leapt, so nobody knows for how long."""
    NO_COLOUR = "no_colour"
    """This picture has lost its colour, and the rest of the observation is as it last was."""


@dataclass(frozen=True)
class Observation:
    """Each part of the mat is given as it was when last clear."""

    time_s: float
    pot: PotView
    discs: tuple[Disc, ...] = ()
    overlaps: tuple[Overlap, ...] = ()
    squidgers: tuple[tuple[Point, float], ...] = ()
    """The centre and radius of each."""
    hidden: Region = field(default_factory=Region)
    """What isn't clear now: behind a hand, or changed and not yet read."""
    hidden_discs: frozenset[int] = frozenset()
    is_pot_hidden: bool = False
    changed: tuple[Point, ...] = ()
    """Each 3 mm cell that has just been read, and looks different from when it was last read."""
    lapse: Lapse | None = None
    reading: Reading | None = None
    """The whole mat read as a photo, if the follower asked for that."""
