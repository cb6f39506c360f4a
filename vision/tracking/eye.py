"""Frames in, observations out: finds the mat, holds it steady, and decides when to look again."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.readings.observations import Lapse, Observation
from winkeye.rules.equipment import Mat, Point
from winkeye.vision.tracking.locating import locate, relocate
from winkeye.vision.tracking.mosaic import Mosaic
from winkeye.vision.tracking.observing import Observer
from winkeye.vision.tracking.rereading import Reader
from winkeye.vision.tracking.steadying import Steadied, Steadier
from winkeye.vision.tracking.thumbnails import Thumbnailer

# Finding the mat takes a good part of a second, and may have to be tried for as long as the camera is set up.
_FIRST_SEARCHES_EVERY_S, _SEARCH_EVERY_S = 0.6, 2.0
# A head may hide most landmarks for a moment.
_LOST_AFTER_S = 1.5
# With less of its usual sharpness the camera is focusing or shaking, which passes, or has been left blurred.
_LEAST_SHARPNESS, _BLURRED_FOR_GOOD_S = 0.55, 4.0
# A camera that has settled this far from where it was calibrated has been knocked.
_KNOCK_PX, _SETTLED_PX, _SETTLED_S = 6.0, 1.5, 1.5
# Everything in view is read again this often, changed or not. In a new light the shades are learnt again.
_RECHECK_EVERY_S = 20.0
_NEW_LIGHT = 0.2
# With no frame for longer than this, a quick player could have had a shot unseen.
_LONGEST_BLINK_S = 2.0
# Out of 255. On darker felt, noise is as strong as a wink's colour.
_DARKEST_FELT = 30.0


class Visibility(Enum):
    NO_MAT = auto()
    DARK = auto()
    UNSTEADY = auto()
    NO_COLOUR = auto()
    GOOD = auto()


class Eye:
    def __init__(self, calibration: Calibration | None, corners_px: Sequence[Point] | None, mat: Mat) -> None:
        self.calibration = calibration
        """The one to store, which changes when the camera has been knocked but not as it sways."""
        self.visibility = Visibility.NO_MAT
        self.reader: Reader | None = None
        self._corners_px, self._mat = corners_px, mat
        self._located: tuple[Steadier, Thumbnailer] | None = None
        self._searches, self._searched_s = 0, -math.inf
        self._steady_s = self._sharp_s = self._rechecked_s = self._settling_s = -math.inf
        self._stored_px = self._settling_px = np.zeros(2)
        self._observer, self._observed_s = Observer(), -math.inf
        self._last: Observation | None = None
        self._level, self._light = 0.0, np.ones(3, np.float32)

    @property
    def mosaic(self) -> Mosaic | None:
        return self.reader.mosaic if self.reader else None

    def see(self, frame: Image, time_s: float) -> Observation | None:
        """None for a frame that can't be read, and until the pot has been seen."""
        was, self._level = self._level, float(np.quantile(frame[::32, ::32].max(axis=2), 0.7))
        # A camera that has just been switched on takes a second or two to find its exposure.
        if self._level < _DARKEST_FELT or (not self._located and abs(self._level - was) > 0.03 * was):
            self.visibility = Visibility.DARK if self._located else Visibility.NO_MAT
            return None
        steadied = self._steadied(frame, time_s)
        if steadied is None or self._located is None:
            return None
        thumbnail = self._located[1].thumbnail(frame, steadied)
        if thumbnail.is_colourless:
            self.visibility = Visibility.NO_COLOUR
            return self._last and replace(self._last, time_s=time_s, changed=(), lapse=Lapse.NO_COLOUR)
        self.visibility, is_after_a_blink = Visibility.GOOD, time_s - self._observed_s > _LONGEST_BLINK_S
        self._note_a_knock(steadied, time_s)
        if steadied.sharpness > _LEAST_SHARPNESS:
            self._sharp_s = time_s
        elif time_s - self._sharp_s < _BLURRED_FOR_GOOD_S:
            self._observed_s = self._observed_s if is_after_a_blink else time_s
            return None
        if self.reader is None:
            self.reader, self._rechecked_s, self._light = Reader(thumbnail), time_s, thumbnail.felt
        shift = np.log((thumbnail.felt + 1) / (self._light + 1))
        # A new hue is learnt at once. Brightness comes and goes as players lean in.
        if np.ptp(shift) > _NEW_LIGHT or time_s - self._rechecked_s > _RECHECK_EVERY_S:
            is_new_light = max(np.ptp(shift), np.abs(shift).max()) > _NEW_LIGHT
            self._rechecked_s, self._light = time_s, thumbnail.felt if is_new_light else self._light
            self.reader.recheck(relearn=bool(is_new_light))
        self.reader.see(thumbnail, time_s)
        if self.reader.mosaic.in_pot is None:
            return None
        self._last, self._observed_s = self._observer.observation(self.reader.mosaic, time_s), time_s
        return replace(self._last, lapse=Lapse.BLINK) if is_after_a_blink else self._last

    def _steadied(self, frame: Image, time_s: float) -> Steadied | None:
        if self._located and (steadied := self._located[0].steadied(frame)):
            self._steady_s = time_s
            return steadied
        pause_s = _FIRST_SEARCHES_EVERY_S if self._searches < 5 else _SEARCH_EVERY_S
        if time_s - self._steady_s < _LOST_AFTER_S:
            return None
        self.visibility = Visibility.UNSTEADY if self._located else Visibility.NO_MAT
        if time_s - self._searched_s < pause_s:
            return None
        self._searches, self._searched_s = self._searches + 1, time_s
        known = self.calibration
        found = relocate(frame, known) if self._located and known else locate(frame, known, self._corners_px, self._mat)
        if found is None:
            return None
        self._located = Steadier(frame, found), Thumbnailer(frame, found)
        self.reader = self.reader if found is self.calibration else None
        self.calibration, self._stored_px, self._steady_s = found, np.zeros(2), time_s
        return None

    def _note_a_knock(self, steadied: Steadied, time_s: float) -> None:
        if math.dist(steadied.shift_px, self._settling_px) > _SETTLED_PX:
            self._settling_px, self._settling_s = steadied.shift_px, time_s
        elif time_s - self._settling_s > _SETTLED_S and math.dist(steadied.shift_px, self._stored_px) > _KNOCK_PX:
            self.calibration, self._stored_px = steadied.calibration, steadied.shift_px
