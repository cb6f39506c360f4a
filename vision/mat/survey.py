"""A quick, coarse look at the whole mat: where discs may lie, and what is in the way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from skimage import measure

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.light import Floats, Mask, broad_felt, usual_felt
from winkeye.vision.mat.top_view import Window, top_view
from winkeye.vision.model.channels import SCOUT_PX_PER_MM, Mark
from winkeye.vision.model.networks import scouted

# A closer look costs a few milliseconds, and a missed wink costs a score.
_WORTH_A_LOOK = 0.08
# No point of a mat is further than this from a pot that stands near its middle.
_FURTHEST_MM = 1250.0
# From the middle of a picture that shows a part of the mat.
_MOSTLY_FELT_MM = 350.0


@dataclass(frozen=True, eq=False)
class Survey:
    image: Image
    calibration: Calibration
    window: Window
    view: Image
    shown: Mask
    """On the mat and in the picture."""
    marks: Floats
    """The chance of each `Mark`."""

    @cached_property
    def things(self) -> Mask:
        """Where there may be a wink, a squidger or the pot."""
        return np.asarray((np.maximum(self.marks[Mark.DISC], self.marks[Mark.POT]) > _WORTH_A_LOOK) & self.shown)

    @cached_property
    def obstructed(self) -> Mask:
        """Behind a hand, a sleeve, a score sheet or the like."""
        return np.asarray((self.marks[Mark.OBSTRUCTION] > 0.5) & self.shown)

    @cached_property
    def felt(self) -> Image:
        return broad_felt(self.view, self.shown & ~self.things & ~self.obstructed, self.window.px_per_mm)


def survey_mat(image: Image, calibration: Calibration) -> Survey:
    window = whole_window(calibration)
    view, shown = top_view(image, calibration, window, most_samples=2)
    if calibration.mat:
        return Survey(image, calibration, window, view, shown, scouted(view, usual_felt(view, shown)))
    marks = scouted(view, usual_felt(view, shown & (window.distance_mm((0, 0)) < _MOSTLY_FELT_MM)))
    return Survey(image, calibration, window, view, _round_the_pot(shown, marks), marks)


def _round_the_pot(shown: Mask, marks: Floats) -> Mask:
    """With no edges to go by, the mat is the felt that a pot stands on, and not that of the next table."""
    felts = measure.label(shown & (marks[Mark.OBSTRUCTION] < 0.5))
    pots = marks[Mark.POT] * (felts > 0)
    if pots.max() < 0.5:
        return shown
    return np.asarray(shown & ndimage.binary_fill_holes(felts == felts.flat[pots.argmax()]))


def whole_window(calibration: Calibration) -> Window:
    if calibration.mat:
        half = np.array([calibration.mat.length_mm, calibration.mat.width_mm]) / 2 - 2
        return Window.spanning(-half, half, SCOUT_PX_PER_MM)
    corners = calibration.to_mm(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * calibration.size_px)
    # A corner of the picture may be above the horizon, and then lies nowhere on the table.
    if (np.column_stack([corners, np.ones(4)]) @ calibration.homography[2] * calibration.homography[2, 2] <= 0).any():
        corners = np.array([(-1, -1), (1, 1)]) * _FURTHEST_MM
    corners = np.clip(corners, -_FURTHEST_MM, _FURTHEST_MM)
    return Window.spanning(corners.min(axis=0), corners.max(axis=0), SCOUT_PX_PER_MM)
