"""Everything that a picture shows on the mat, before the winks are counted."""

from dataclasses import dataclass
from functools import cached_property

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import Point
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window
from winkeye.vision.piles.appearance import Appearance
from winkeye.vision.piles.seen_winks import Pile, SeenWink
from winkeye.vision.pot.contents import PotContents
from winkeye.vision.pot.finding import Pot


@dataclass(frozen=True, eq=False)
class Scene:
    survey: Survey
    hidden: Mask
    """On the survey's window: behind a hand or some clutter, or left unread."""
    appearance: Appearance
    pot: Pot | None
    in_pot: PotContents | None
    piles: tuple[Pile, ...]
    squidgers: tuple[Detection, ...]

    @property
    def winks(self) -> list[SeenWink]:
        return [wink for pile in self.piles for wink in pile.winks]

    def blind_in(self, window: Window) -> Mask:
        """What is outside the picture, behind a hand or behind the pot."""
        blind = ~window.resample_mask(self._clear, self.survey.window)
        return blind | self.pot.hides(window) if self.pot else blind

    @cached_property
    def _clear(self) -> Mask:
        return self.survey.shown & ~self.hidden

    def from_pot(self, mm: Points) -> Point:
        x, y = mm - (self.pot.base_mm if self.pot else 0)
        return float(x), float(y)
