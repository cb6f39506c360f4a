"""The real mat for spectators: a clear frame, straightened and cropped."""

import math

import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.vision.draw.marked_up import jpeg
from winkeye.vision.mat.survey import survey_mat
from winkeye.vision.mat.top_view import Window, top_view
from winkeye.vision.overview import overview_of
from winkeye.vision.threads import one_thread

PX_PER_MM = 1.0
# Less than a hand covers.
CLEAR_SHARE = 0.002
LOOK_EVERY_S = 0.45
# Somebody may lean on the mat for the whole turn, or leave a score sheet there.
LONGEST_WAIT_S = 4.0
BEYOND_THE_MAT = 128


class ClearPicture:
    """Waits for one picture of one position. Give it only frames that show that position."""

    def __init__(self) -> None:
        self._began_s: float | None = None
        self._looked_s = -math.inf
        self._clearest: tuple[float, Image] | None = None

    def see(self, frame: Image, calibration: Calibration, time_s: float) -> bytes | None:
        if time_s - self._looked_s < LOOK_EVERY_S:
            return None
        self._began_s, self._looked_s = time_s if self._began_s is None else self._began_s, time_s
        with one_thread():
            hidden = float(survey_mat(frame, calibration).obstructed.mean())
            if self._clearest is None or hidden <= self._clearest[0]:
                self._clearest = hidden, frame
            if hidden > CLEAR_SHARE and time_s - self._began_s < LONGEST_WAIT_S:
                return None
            clearest, self._clearest, self._began_s = self._clearest[1], None, None
            return _straightened(clearest, calibration)


def _straightened(frame: Image, calibration: Calibration) -> bytes | None:
    """The size of the mat, but centred on the pot, as positions are. None if the pot is hidden."""
    if calibration.mat is None or (pot := overview_of(frame, calibration).pot) is None:
        return None
    size_mm = np.array([calibration.mat.length_mm, calibration.mat.width_mm])
    columns, rows = (size_mm * PX_PER_MM).round().astype(int).tolist()
    top_left_mm = pot.base_mm + (size_mm - 1 / PX_PER_MM) * (-0.5, 0.5)
    view, shown = top_view(frame, calibration, Window(top_left_mm, (rows, columns), PX_PER_MM), most_samples=2)
    view[~shown] = BEYOND_THE_MAT
    return jpeg(view, max(rows, columns))
