"""What can be seen inside the pot."""

from dataclasses import dataclass

import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, Colour
from winkeye.vision.model.channels import Surface
from winkeye.vision.pot.finding import Pot

_WALL_MM = 2.0
_FAINTEST_MM2 = 4.0
# A tenth of a small wink, of which the finder is confident. With less confidence it may be the pot's own shading.
_SURE_MM2 = 20.0
_SURE_CHANCE = 0.85


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A colour seen in the pot."""

    colour: Colour
    apparent_mm: Points
    area_mm2: float
    sure: bool


@dataclass(frozen=True, eq=False)
class PotContents:
    glimpses: tuple[Glimpse, ...]
    floor_seen: float
    """The share of the floor that the camera can see, or could if no wink lay on it."""

    def area_mm2(self, colour: Colour) -> float:
        return sum(glimpse.area_mm2 for glimpse in self.glimpses if glimpse.colour is colour)


def look_in_pot(pot: Pot) -> PotContents:
    window, surfaces = pot.inspection.window, pot.inspection.surfaces
    opening = window.distance_mm(pot.rim_mm) < pot.rim_radius_mm - _WALL_MM
    floor = window.distance_mm(pot.base_mm) < POT_BASE_RADIUS_MM - _WALL_MM
    places_mm, cell_mm2 = window.to_mm(np.argwhere(opening)[:, ::-1]), window.px_per_mm**-2
    glimpses = []
    for colour, chances in zip(Colour, surfaces[Surface.POTTED : Surface.CLUTTER, opening], strict=True):
        weights = chances * (chances > 0.1)
        if (area_mm2 := float(weights.sum()) * cell_mm2) > _FAINTEST_MM2:
            is_sure = (chances > _SURE_CHANCE).sum() * cell_mm2 > _SURE_MM2
            glimpses.append(Glimpse(colour, weights @ places_mm / weights.sum(), area_mm2, bool(is_sure)))
    in_view = opening & (surfaces[Surface.CLUTTER] < 0.3)
    return PotContents(tuple(glimpses), float((floor & in_view).sum() / max(floor.sum(), 1)))
