"""What can be seen inside the pot."""

from dataclasses import dataclass

import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.calibration.palette import colour_like
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, Colour
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window, top_view
from winkeye.vision.model.channels import Surface
from winkeye.vision.pot.finding import Pot

_WALL_MM = 2.0
_FAINTEST_MM2 = 4.0
# A tenth of a small wink, of which the finder is confident. With less confidence it may be the pot's own shading.
_SURE_MM2 = 20.0
_SURE_CHANCE = 0.85


@dataclass(frozen=True, eq=False)
class Blob:
    """A colour seen in the pot."""

    colour: Colour
    apparent_mm: Points
    area_mm2: float
    sure: bool


@dataclass(frozen=True, eq=False)
class PotContents:
    blobs: tuple[Blob, ...]
    floor_seen: float
    """The share of the floor that the camera can see, or could if no wink lay on it."""
    blends_in: Colour | None
    """The colour of wink that looks like the pot."""

    def area_mm2(self, colour: Colour) -> float:
        return sum(blob.area_mm2 for blob in self.blobs if blob.colour is colour)


def look_in_pot(pot: Pot, survey: Survey) -> PotContents:
    window, surfaces = pot.inspection.window, pot.inspection.surfaces
    opening = window.distance_mm(pot.rim_mm) < pot.rim_radius_mm - _WALL_MM
    floor = window.distance_mm(pot.base_mm) < POT_BASE_RADIUS_MM - _WALL_MM
    places_mm, cell_mm2 = window.to_mm(np.argwhere(opening)[:, ::-1]), window.px_per_mm**-2
    blobs = []
    for colour, chances in zip(Colour, surfaces[Surface.POTTED : Surface.CLUTTER, opening], strict=True):
        weights = chances * (chances > 0.1)
        if (area_mm2 := float(weights.sum()) * cell_mm2) > _FAINTEST_MM2:
            is_sure = (chances > _SURE_CHANCE).sum() * cell_mm2 > _SURE_MM2
            blobs.append(Blob(colour, weights @ places_mm / weights.sum(), area_mm2, bool(is_sure)))
    in_view = opening & (surfaces[Surface.CLUTTER] < 0.3)
    return PotContents(tuple(blobs), float((floor & in_view).sum() / max(floor.sum(), 1)), _colour_of(pot, survey))


def _colour_of(pot: Pot, survey: Survey) -> Colour | None:
    window = Window.spanning(pot.rim_mm - pot.rim_radius_mm, pot.rim_mm + pot.rim_radius_mm, 1)
    view, from_rim_mm = top_view(survey.image, survey.calibration, window)[0], window.distance_mm(pot.rim_mm)
    shades = view / (window.resample(survey.felt, survey.window) + np.float32(1))
    return colour_like(np.median(shades[np.abs(from_rim_mm - pot.rim_radius_mm + 3) < 1.5], axis=0))
