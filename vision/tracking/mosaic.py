"""What each part of the mat showed when it was last clear. It knows nothing of ids, or of what can't be seen."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from winkeye.calibration.geometry import Image, Points
from winkeye.calibration.light import Mask
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.mat.top_view import Window
from winkeye.vision.piles.seen_winks import Contact, SeenWink
from winkeye.vision.pot.contents import PotContents
from winkeye.vision.pot.finding import Pot
from winkeye.vision.tracking.thumbnails import Thumbnail


@dataclass(eq=False)
class Mosaic:
    thumbnail: Thumbnail
    """The newest."""
    picture: Image
    """As `Thumbnail.even`."""
    stale: Mask
    """What is known to be hidden, or has looked different since it was read."""
    changed: Mask
    """What has been read as different, since the changes were last taken."""
    pot: Pot | None = None
    in_pot: PotContents | None = None
    is_pot_missing: bool = False
    winks: list[SeenWink] = field(default_factory=list)
    hints: list[SeenWink] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    squidgers: list[Detection] = field(default_factory=list)

    @property
    def window(self) -> Window:
        return self.thumbnail.window

    def take_changes(self) -> Points:
        """The middle of each cell that has changed."""
        cells = cv2.findNonZero(self.changed.view(np.uint8))
        self.changed[:] = False
        return self.window.to_mm(np.zeros((0, 2)) if cells is None else cells)

    def is_stale(self, centre_mm: Points, radius_mm: float) -> bool:
        return bool(self.window.share(self.stale, centre_mm, radius_mm) > 0.1)
