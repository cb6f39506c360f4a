"""Tiddlies, points and scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from winkeye.rules.equipment import Colour
from winkeye.rules.position import Position, State
from winkeye.rules.sides import Side

TIDDLIES_FOR = {State.POTTED: 3, State.FREE: 1}
POINTS_FOR_PLACE = (4, 2, 1, 0)
POINTS_IN_A_GAME = sum(POINTS_FOR_PLACE)
# The better side's points, unless colours shared places in a pot-out or it was cut short.
USUAL_POINTS = frozenset(map(Fraction, ("7", "6", "11/2", "5", "14/3", "9/2", "4", "7/2")))
USUAL_POT_OUT_POINTS = frozenset(map(Fraction, (7, 6, 5)))

Points = Mapping[Colour, Fraction]
# From first place down. Colours in one set share their places.
Places = tuple[frozenset[Colour], ...]


@dataclass(frozen=True)
class Score:
    """Each side's points, for a game or a match.

    >>> print(winkeye.parse_score("2-5").winner)
    green_yellow
    """

    blue_red: Fraction
    green_yellow: Fraction
    pot_out: bool = False

    def of(self, side: Side) -> Fraction:
        return self.blue_red if side is Side.BLUE_RED else self.green_yellow

    @property
    def winner(self) -> Side | None:
        return None if self.blue_red == self.green_yellow else max(Side, key=self.of)

    @property
    def could_end_a_game(self) -> bool:
        """Places are shared by two, three or four colours, so a side's points come in halves or thirds."""
        both = (self.blue_red, self.green_yellow)
        return sum(both) == POINTS_IN_A_GAME and min(both) >= 0 and self.blue_red.denominator <= 3

    @property
    def is_usual(self) -> bool:
        """Any other result is more likely to be a slip of the finger."""
        return max(self.blue_red, self.green_yellow) in (USUAL_POT_OUT_POINTS if self.pot_out else USUAL_POINTS)

    def transferring(self, points: Fraction, to: Side) -> "Score":
        gain = points if to is Side.BLUE_RED else -points
        return Score(self.blue_red + gain, self.green_yellow - gain, self.pot_out)


def tiddlies(position: Position) -> dict[Colour, int]:
    """Three for a potted wink, and one for an unsquopped wink in play.

    >>> position = winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> winkeye.tiddlies(position)["blue"]
    3
    """
    counts = dict.fromkeys(Colour, 0)
    for wink in position.winks:
        counts[wink.colour] += TIDDLIES_FOR.get(wink.state, 0)
    return counts


def points_for_places(places: Iterable[frozenset[Colour]]) -> dict[Colour, Fraction]:
    """4, 2, 1 and 0. Tied colours share their places' points equally."""
    points: dict[Colour, Fraction] = {}
    for tied in places:
        shared = POINTS_FOR_PLACE[len(points) : len(points) + len(tied)]
        points |= dict.fromkeys(tied, Fraction(sum(shared), len(tied)))
    return {colour: points[colour] for colour in Colour}


def places_on_tiddlies(tiddlies: Mapping[Colour, int], among: Sequence[Colour] = tuple(Colour)) -> Places:
    counts = sorted({tiddlies[colour] for colour in among}, reverse=True)
    return tuple(frozenset(colour for colour in among if tiddlies[colour] == count) for count in counts)


def points_on_tiddlies(tiddlies: Mapping[Colour, int]) -> dict[Colour, Fraction]:
    return dict(_points_on_counts(tuple(tiddlies[colour] for colour in Colour)))


@lru_cache(4096)
def _points_on_counts(counts: tuple[int, ...]) -> Points:
    return points_for_places(places_on_tiddlies(dict(zip(Colour, counts, strict=True))))


def position_points(position: Position) -> dict[Colour, Fraction] | None:
    """None after a pot-out, since one position doesn't show the order of finishing.

    >>> position = winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> print(winkeye.position_points(position)["blue"])
    4
    """
    return None if position.potted_out else points_on_tiddlies(tiddlies(position))


def score_of(points: Points, pot_out: bool = False) -> Score:
    """A side scores the sum of its two colours."""
    blue_red, green_yellow = (points[one] + points[other] for one, other in (side.colours for side in Side))
    return Score(blue_red, green_yellow, pot_out)


def position_score(position: Position) -> Score | None:
    """None after a pot-out.

    >>> position = winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> winkeye.score_text(winkeye.position_score(position))
    '5–2'
    """
    points = position_points(position)
    return None if points is None else score_of(points)
