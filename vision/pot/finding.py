"""Where the pot stands, and what part of the mat it hides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from winkeye.calibration.geometry import Calibration, Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, POT_HEIGHT_MM, POT_RIM_RADIUS_MM
from winkeye.vision.mat.inspection import Inspection
from winkeye.vision.mat.top_view import Window

# Players centre the pot by eye, and knock it now and then. The rest is for a calibration that is a little out.
FURTHEST_OFF_CENTRE_MM = 130.0 + 20.0
_LEAST_CHANCE = 0.25


@dataclass(frozen=True, eq=False)
class Pot:
    base_mm: Points
    rim_mm: Points
    """Where the middle of the rim seems to be, against the felt."""
    rim_radius_mm: float
    inspection: Inspection

    def hides(self, window: Window, margin_mm: float = 1.5) -> Mask:
        """The sides curve in, so they widen slowly from the base and then flare."""
        reach_mm = self.rim_radius_mm + margin_mm + float(np.linalg.norm(self.rim_mm - self.base_mm))
        near, part = window.around(self.base_mm, reach_mm)
        hidden = np.zeros(window.shape, bool)
        for share in np.linspace(0, 1, 9):
            radius_mm = POT_BASE_RADIUS_MM + share**3 * (self.rim_radius_mm - POT_BASE_RADIUS_MM) + margin_mm
            hidden[near] |= part.distance_mm(self.base_mm + share * (self.rim_mm - self.base_mm)) < radius_mm
        return hidden


def find_pot(calibration: Calibration, inspections: Sequence[Inspection]) -> Pot | None:
    """From straight above a large squidger is much like a pot, so the nearest to the mat's middle is favoured."""
    radius_mm = POT_RIM_RADIUS_MM / (1 - POT_HEIGHT_MM / calibration.camera_mm[2])
    pots = []
    for inspection in inspections:
        discs = (disc for disc in inspection.discs if calibration.mat and abs(disc.radius_mm / radius_mm - 1) < 0.12)
        for rim_mm, chance in (*inspection.rims, *((disc.apparent_mm, disc.chance / 2) for disc in discs)):
            base_mm = rim_mm - calibration.lean(rim_mm) * POT_HEIGHT_MM
            off_centre = float(np.hypot(*base_mm)) / FURTHEST_OFF_CENTRE_MM if calibration.mat else 0
            if chance > _LEAST_CHANCE and off_centre < 1:
                pots.append((chance * (1 - off_centre / 2), Pot(base_mm, rim_mm, radius_mm, inspection)))
    return max(pots, key=lambda pot: pot[0])[1] if pots else None
