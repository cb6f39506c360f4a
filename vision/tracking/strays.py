"""Discs on the mat that the set has no room for."""

from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind
from winkeye.rules.position import Position, Wink
from winkeye.vision.inventory.questions import named
from winkeye.vision.piles.sightings import Sighting


def stray_doubt(stray: Sighting, position: Position, as_unpotted: Wink | None) -> Doubt:
    """A potted wink stays potted, so one that seems to be out again is asked about."""
    alike = tuple(wink.id for wink in position.winks_of(stray.colour) if wink.size is stray.size)
    if as_unpotted is None:
        message = f"There is one more {named(stray)} disc on the mat than a set has. It was left out. Take it away."
        return Doubt(
            DoubtKind.EXTRA_DISC, alike, message, (Choice((Answer("It is no wink of this game", likelihood=1.0),)),)
        )
    answers = (
        Answer("It goes back in, or is no wink", likelihood=0.7),
        Answer("It wasn't potted, and is in play", (as_unpotted,), likelihood=0.3),
    )
    message = f"There is one more {named(stray)} disc on the mat than there should be. Is it one counted as potted?"
    return Doubt(DoubtKind.EXTRA_DISC, alike, message, (Choice(answers),))
