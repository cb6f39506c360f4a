"""What photos and people have said about a set of winks, before it is added up. Places are from the pot.

An explanation gives each of the 24 winks a candidate disc, a hiding place or the pot. Its weight is the product of the
weights that it uses.
"""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from itertools import product

from winkeye.rules.equipment import Colour, Point, Size
from winkeye.rules.position import State

SORTS = tuple(product(Colour, Size))
"""A colour and a size. Weights are listed in this order."""


class Topic(StrEnum):
    """What one row of a question settles."""

    POT = "pot"
    """How many of a colour are potted."""
    DISC = "disc"
    """Which sort a candidate is, or `NO_WINK`."""
    BASELINE = "baseline"
    """Whether a candidate is unplayed."""
    PAIR = "pair"
    """A pair's `Relation`."""
    COVER = "cover"
    """Whether anything is on a candidate."""
    UNSEEN = "unseen"
    """How many of a colour are free, and are none of the candidates."""


NO_WINK = len(SORTS)


class Relation(IntEnum):
    OVER = 0
    UNDER = 1
    APART = 2


@dataclass(frozen=True)
class Candidate:
    """A disc that may be a wink, or a wink that a person has placed."""

    weights: tuple[float, ...]
    """That it is a given wink of each sort, against 1 for its being none."""
    mm: Point | None = None
    pixel: Point | None = None
    unplayed: float = 0.0
    """The chance that it is behind its baseline."""
    wink: str | None = None
    """The id that the position gives it."""
    aside: State | None = None
    """Potted or unseen, if a person has said so."""
    is_covered: bool | None = None
    """A person's word."""


@dataclass(frozen=True)
class Pair:
    """Two candidates, by their places in the list, that may overlap."""

    first: int
    second: int
    chances: tuple[float, ...]
    """Of each `Relation` of the first to the second."""
    overlap_mm: float = 0.0
    error_mm: float = 0.0


@dataclass(frozen=True)
class HidingPlace:
    state: State
    """Of a wink that is there."""
    weights: tuple[float, ...]
    """The chance that a given wink of each sort is there and wasn't found, if it isn't potted."""
    under: int | None = None
    on: int | None = None
    is_blind: bool = False
    """Outside the picture or behind a hand, so that the state is no more than a guess."""


@dataclass(frozen=True)
class InPot:
    """One colour's."""

    chances: tuple[float, ...]
    """Of 0 to 6 winks, by the look of the pot alone."""
    pixel: Point | None = None
    """Where the colour plainly shows."""
    area_mm2: float = 0.0
    """How much of it plainly shows, which takes enough winks, or large enough ones."""


@dataclass(frozen=True)
class Evidence:
    candidates: tuple[Candidate, ...]
    pairs: tuple[Pair, ...]
    places: tuple[HidingPlace, ...]
    pot: tuple[InPot, ...]
    unseen_free: tuple[int | None, ...] = (None,) * len(Colour)
    """A person's answers to `Topic.UNSEEN`."""
