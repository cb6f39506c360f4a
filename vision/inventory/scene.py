"""Everything that a picture shows on the mat, before the winks are counted."""

from dataclasses import dataclass

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import Point
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.mat.survey import Survey
from winkeye.vision.piles.look import Look
from winkeye.vision.piles.sightings import Pile, Sighting
from winkeye.vision.pot.contents import PotContents
from winkeye.vision.pot.finding import Pot


@dataclass(frozen=True, eq=False)
class Scene:
    survey: Survey
    hidden: Mask
    """On the survey's window: behind a hand or some clutter, or left unread."""
    look: Look
    pot: Pot | None
    in_pot: PotContents | None
    piles: tuple[Pile, ...]
    squidgers: tuple[Detection, ...]

    @property
    def winks(self) -> list[Sighting]:
        return [wink for pile in self.piles for wink in pile.winks]

    def from_pot(self, mm: Points) -> Point:
        x, y = mm - (self.pot.base_mm if self.pot else 0)
        return float(x), float(y)
