"""A quick view of the mat from above, in which exposure, white balance, flicker and soft shadows are evened out."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.light import Floats, Mask, usual_felt
from winkeye.vision.mat.survey import Survey, whole_window
from winkeye.vision.mat.top_view import Window, top_view
from winkeye.vision.model.networks import scouted
from winkeye.vision.tracking.steadying import Steadied

_LEVELS_PER_LOG = 70
_LOG_LEVELS = np.round(_LEVELS_PER_LOG * np.log1p(np.arange(256) / 8)).astype(np.uint8)
_FELT_LEVEL = 170
# Any two colours of wink differ by more in some channel, even in a dark set, and noise by less.
_LEAST_CHANGE = 0.13 * _LEVELS_PER_LOG
# An edge that is a little blurred or out of place changes by this share of its contrast.
_EDGE_SLACK = 0.22
# Out of 255. Compression tints a grey picture by less, and a few winks have more over so many cells.
_LEAST_COLOUR, _LEAST_COLOURED_CELLS = 30, 60


@dataclass(frozen=True, eq=False)
class Thumbnail:
    frame: Image
    calibration: Calibration
    window: Window
    view: Image
    shown: Mask

    @cached_property
    def felt(self) -> Floats:
        return usual_felt(self.view, self.shown)

    @property
    def is_colourless(self) -> bool:
        """As in a camera's night mode. Otherwise even a bare mat has its pot or its winks in the corners."""
        red, green, blue = cv2.split(self.view)
        chroma = cv2.max(cv2.absdiff(red, green), cv2.absdiff(blue, green))
        return int(np.count_nonzero(chroma > _LEAST_COLOUR)) < _LEAST_COLOURED_CELLS

    @cached_property
    def even(self) -> Image:
        """On a log scale, and relative to the felt nearby. Most things are darker than felt."""
        levels = cv2.LUT(self.view, _LOG_LEVELS)
        coarse = cv2.resize(cv2.dilate(levels, np.ones((3, 3), np.uint8)), None, fx=1 / 6, fy=1 / 6)
        felt = cv2.resize(cv2.blur(cv2.medianBlur(coarse, 5), (2, 2)), levels.shape[1::-1])
        return cast(Image, cv2.addWeighted(levels, 1, felt, -1, _FELT_LEVEL))

    @cached_property
    def _tolerance(self) -> Image:
        return _tolerance_for(self.even)

    def differs_from(self, even: Image) -> Mask:
        return _beyond(self.even, even, self._tolerance) & self.shown

    def survey(self, part: tuple[slice, slice], window: Window) -> Survey:
        view = np.ascontiguousarray(self.view[part])
        return Survey(self.frame, self.calibration, window, view, self.shown[part], scouted(view, self.felt))


def _tolerance_for(even: Image) -> Image:
    contrast = cv2.morphologyEx(even, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return cast(Image, cv2.convertScaleAbs(contrast, alpha=_EDGE_SLACK, beta=_LEAST_CHANGE))


def _beyond(now: Image, then: Image, tolerance: Image) -> Mask:
    changed = cv2.inRange(cv2.subtract(cv2.absdiff(now, then), tolerance), np.zeros(3), np.zeros(3)) == 0
    # Specks of noise have no neighbours.
    return cast(Mask, changed & (cv2.boxFilter(changed.view(np.uint8), -1, (3, 3), normalize=False) > 1))


class Thumbnailer:
    """Draws the same view of the mat from each frame, wherever the camera has swayed to."""

    def __init__(self, frame: Image, calibration: Calibration) -> None:
        self.window = window = whole_window(calibration)
        self._sources = calibration.top_view_map(window.top_left_mm, window.shape, window.px_per_mm)
        self._shown = top_view(frame, calibration, window, most_samples=1)[1]

    def thumbnail(self, frame: Image, steadied: Steadied) -> Thumbnail:
        sources = cv2.transform(self._sources, steadied.to_small)
        view = cv2.remap(steadied.small, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return Thumbnail(frame, steadied.calibration, self.window, cast(Image, view), self._shown)
