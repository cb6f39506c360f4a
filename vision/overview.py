"""All that the learned first stage makes of a picture, and whether that is a game."""

from dataclasses import dataclass
from functools import cached_property

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.light import Mask
from winkeye.rules.position import FULL_SET
from winkeye.vision.mat.inspection import Detection, Inspection, hidden_from_view, inspect
from winkeye.vision.mat.survey import Survey, survey_mat
from winkeye.vision.pot.contents import look_in_pot
from winkeye.vision.pot.finding import Pot, find_pot

_PLAIN = 0.6
# Of the eight sorts of wink. Marks on a cloth may pass for one or two.
_ENOUGH_SORTS = 5
# Two sets, or a set that is misread badly.
_MOST_WINKS = 2 * len(FULL_SET)


@dataclass(frozen=True, eq=False)
class Overview:
    survey: Survey
    inspections: list[Inspection]
    hidden: Mask
    pot: Pot | None

    @cached_property
    def winks(self) -> list[Detection]:
        discs = (disc for inspection in self.inspections for disc in inspection.discs)
        return [disc for disc in discs if disc.colour and disc.chance > _PLAIN]

    @property
    def squidgers(self) -> tuple[Detection, ...]:
        return tuple(disc for inspection in self.inspections for disc in inspection.discs if not disc.colour)

    def shows_a_game(self, any_set: bool = False) -> bool:
        """A pot with some winks in it or round it or, where the pot is hidden, winks of most sorts."""
        if any_set or len(self.winks) > _MOST_WINKS:
            return any_set and bool(self.winks)
        if self.pot is None:
            return len({(wink.colour, wink.size) for wink in self.winks}) >= _ENOUGH_SORTS
        return len(self.winks) + sum(blob.sure for blob in look_in_pot(self.pot, self.survey).blobs) >= 2


def overview_of(image: Image, calibration: Calibration) -> Overview:
    survey = survey_mat(image, calibration)
    inspections, unread = inspect(survey)
    return Overview(
        survey, inspections, hidden_from_view(survey, inspections, unread), find_pot(calibration, inspections)
    )
