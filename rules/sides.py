"""Who partners whom, and who follows whom."""

from enum import StrEnum

from winkeye.rules.equipment import Colour

_ORDER = tuple(Colour)


class Side(StrEnum):
    """A partnership.

    >>> print(winkeye.Side.of(winkeye.Colour.RED))
    blue_red
    """

    BLUE_RED = "blue_red"
    GREEN_YELLOW = "green_yellow"

    @classmethod
    def of(cls, colour: Colour) -> "Side":
        return cls.BLUE_RED if colour in (Colour.BLUE, Colour.RED) else cls.GREEN_YELLOW

    @property
    def colours(self) -> tuple[Colour, Colour]:
        return (Colour.BLUE, Colour.RED) if self is Side.BLUE_RED else (Colour.GREEN, Colour.YELLOW)

    @property
    def opponents(self) -> "Side":
        return Side.GREEN_YELLOW if self is Side.BLUE_RED else Side.BLUE_RED

    @property
    def label(self) -> str:
        return "/".join(self.colours)


def next_colour(colour: Colour) -> Colour:
    """Turns go in alphabetical order."""
    return _ORDER[(_ORDER.index(colour) + 1) % len(_ORDER)]
