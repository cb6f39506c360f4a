"""Everything that a picture shows on the mat, before the winks are counted."""

from dataclasses import dataclass, replace
from functools import cached_property

from winkeye.calibration.geometry import Points
from winkeye.rules.equipment import Point, Size
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.inventory.glare import washed_out_sizes
from winkeye.vision.mat.patches import cut_patches
from winkeye.vision.mat.survey import Survey
from winkeye.vision.piles.learning import learn_look
from winkeye.vision.piles.look import FULL_CAUTION, Look
from winkeye.vision.piles.search import Search
from winkeye.vision.piles.sightings import Pile, pile_of
from winkeye.vision.piles.the_set import conform
from winkeye.vision.pot.contents import PotContents, look_in_pot
from winkeye.vision.pot.finding import Pot


@dataclass(frozen=True, eq=False)
class Scene:
    survey: Survey
    look: Look
    pot: Pot | None
    in_pot: PotContents | None
    piles: tuple[Pile, ...]

    @cached_property
    def washed_out_sizes(self) -> set[Size]:
        """Looked for only when a wink is missing."""
        return washed_out_sizes(self.survey)

    def from_pot(self, mm: Points) -> Point:
        x, y = mm - (self.pot.base_mm if self.pot else 0)
        return float(x), float(y)


def see_scene(survey: Survey, pot: Pot | None, any_set: bool = False) -> Scene:
    if survey.is_cluttered:
        raise WinkeyeError(
            "no_mat",
            "What was taken for the mat has far more on it than a game. Check the corners or the scale, "
            "and use a plain mat.",
        )
    patches = cut_patches(survey, pot.hides if pot else None)
    look = learn_look(survey, patches)
    if any_set:
        look = replace(look, caution=FULL_CAUTION)
    searches = [Search(patch, look) for patch in patches]
    if not any_set:
        conform(searches)
    piles = tuple(pile_of(search, survey.calibration) for search in searches)
    return Scene(survey, look, pot, look_in_pot(pot, look) if pot else None, piles)
