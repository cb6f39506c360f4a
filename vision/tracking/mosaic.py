"""What each part of the mat showed when it was last clear. It knows nothing of ids, or of what can't be seen."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Image, Points
from winkeye.calibration.light import Mask
from winkeye.vision.inventory.hiding import density_in_play
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.mat.top_view import Window
from winkeye.vision.piles.sightings import Contact, Sighting
from winkeye.vision.tracking.glances import Glance
from winkeye.vision.tracking.pot_watch import PotSight

# In `Mosaic.surfaces`, for what has never been clear.
NEVER_SEEN = 255


@dataclass(eq=False)
class Mosaic:
    glance: Glance
    """The newest."""
    picture: Image
    """As `Glance.even`."""
    fine: Window
    surfaces: NDArray[np.uint8]
    """The likeliest `Surface` in each cell of `fine`."""
    stale: Mask
    """What is known to be hidden, or has looked different since it was read."""
    unsearched: Mask
    """What hasn't been clear since a wink went missing."""
    in_pot: PotSight | None = None
    is_pot_missing: bool = False
    search_began_s: float = 0.0
    winks: list[Sighting] = field(default_factory=list)
    hints: list[Sighting] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    squidgers: list[Detection] = field(default_factory=list)

    @property
    def window(self) -> Window:
        return self.glance.window

    @property
    def unsearched_chance(self) -> float:
        """That a wink which has been played lies where nothing has been seen since it went missing."""
        places_mm = self.window.to_mm(np.argwhere(self.unsearched[::4, ::4])[:, ::-1] * 4)
        return float(density_in_play(places_mm).sum()) * (4 / self.window.px_per_mm) ** 2

    @property
    def has_searched_pot(self) -> bool:
        return self.in_pot is not None and self.in_pot.seen_s >= self.search_began_s

    def begin_search(self, time_s: float) -> None:
        self.unsearched, self.search_began_s = self.glance.shown.copy(), time_s

    def is_stale(self, centre_mm: Points, radius_mm: float) -> bool:
        return self.window.share(self.stale, centre_mm, radius_mm) > 0.1

    def is_covered(self, wink: Sighting) -> bool:
        return any(contact.under is wink and contact.touches for contact in self.contacts)
