"""What is known of the mat, and how it looked when that was so."""

from dataclasses import dataclass, replace

import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.readings.reading import Reading
from winkeye.rules.equipment import TOURNAMENT_MAT, WINK_THICKNESS_MM, Colour, Mat, Point
from winkeye.rules.position import FULL_SET, Position, State, Wink
from winkeye.vision.inventory.accounting import account_for
from winkeye.vision.inventory.scene import see_scene
from winkeye.vision.piles.look import Look
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.pot.finding import Pot
from winkeye.vision.tracking.view import View

# A wink that went off is put back 22 mm inside the edge, or a little further to keep clear of others.
PUT_BACK_WITHIN_MM = 60.0
# Of a colour's six, even a careless heap shows this many.
_LEAST_SHOWING_IN_A_CORNER = 2


@dataclass(frozen=True, eq=False)
class Memory:
    reading: Reading
    """With every doubt, even one that changes no count until the pile is opened."""
    view: View
    pot: Pot
    look: Look
    light: Points
    blur_mm: float | None
    """As the view had them when `look` was learnt."""
    just_potted: frozenset[str] = frozenset()
    """By the last change."""
    strays: tuple[Sighting, ...] = ()
    """Discs like winks that the set has no room for."""
    is_comparable: bool = True
    """False when `view` can't say what has moved: after a restart, or a knock to the camera."""

    @property
    def position(self) -> Position:
        return self.reading.position

    @property
    def mat(self) -> Mat:
        return self.view.survey.calibration.mat or TOURNAMENT_MAT

    @property
    def is_home(self) -> bool:
        return all(wink.state is State.UNPLAYED for wink in self.position.winks)

    def on_mat_mm(self, mm: Point) -> Points:
        """From the middle of the mat, not from the pot."""
        return self.pot.base_mm + mm

    def is_by_the_edge(self, on_mat_mm: Points) -> bool:
        """Of the field of play, where a wink that went off is put back."""
        x, y = on_mat_mm
        return min(self.mat.inside_edge_mm((x, y)), -self.mat.behind_baseline_mm((x, y))) < PUT_BACK_WITHIN_MM

    def apparent_mm(self, wink: Wink) -> Points:
        """Where a wink with a known place seems to be, against the felt."""
        assert wink.mm
        height_mm = WINK_THICKNESS_MM * (0.5 + 0.7 * min(len(self.position.follow_through(wink.id)), 3))
        return self.view.survey.calibration.apparent_mm(self.on_mat_mm(wink.mm), height_mm)

    def with_pixels(self, wink: Wink) -> Wink:
        if wink.mm is None or wink.state is State.POTTED:
            return wink
        column, row = self.view.survey.calibration.to_pixels(self.apparent_mm(wink), WINK_THICKNESS_MM / 2)[0]
        return replace(wink, pixel=(float(column), float(row)))


def first_sight(view: View, pot: Pot) -> Memory:
    """Read as a photo is, except that with nothing in play, what can't be seen is taken to be heaped in its corner."""
    scene = see_scene(view.survey, pot)
    reading = account_for(scene)
    seen = [wink for wink in reading.position.winks if wink.seen]
    waiting = {wink.id: wink for wink in seen if wink.state is State.UNPLAYED}
    counts = [sum(wink.colour is colour for wink in waiting.values()) for colour in Colour]
    # A wink of the pot's own colour is seen only by its outline, which the floor of an empty pot can mimic.
    camouflaged = scene.in_pot.camouflaged if scene.in_pot else None
    out = [w for w in seen if w.in_play or (w.state is State.POTTED and w.colour is not camouflaged)]
    if not out and np.min(counts) >= _LEAST_SHOWING_IN_A_CORNER:
        reading = Reading(Position(tuple((FULL_SET | waiting).values())))
    return Memory(reading, view, pot, scene.look, view.light, view.blur_mm)
