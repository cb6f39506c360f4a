"""A close look, by the finder, at each part of the mat where the survey saw something."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from scipy import special
from skimage import measure

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Floats, Mask
from winkeye.calibration.sampling import peak_offset
from winkeye.rules.equipment import Colour, Size
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window, grown, top_view
from winkeye.vision.model import channels
from winkeye.vision.model.channels import FINDER_PX_PER_MM, FINDER_STRIDE, Mark, Surface
from winkeye.vision.model.networks import chances, found

# The finder needs to see the felt round a disc.
_CONTEXT_MM = 9.0
# Twice what a set, a pot and a dozen squidgers take when they are scattered. More is left unread.
MOST_INSPECTED_MM2 = 330_000.0
_FAINTEST_PEAK, _CLEAR_PEAK = 0.04, 0.4
# A wink that is certainly there has a peak at least this high, and its sum over 7 × 7 cells is about this.
_SURE_PEAK, _WHOLE_PEAK = 0.6, 5.5
# How far out a peak of height 1 may be. It is loose, since a painting places a disc better.
_PEAK_ERROR_MM = 2.0
_PLAINLY_A_WINK = 0.75
_TWO_IN_ONE = 1.35
_AROUND = np.indices((7, 7)).reshape(2, -1)[::-1].T - 3


@dataclass(frozen=True, eq=False)
class Detection:
    """A disc that may be there. With no colour it is a squidger, or a counter from some other game."""

    apparent_mm: Points
    radius_mm: float
    colour: Colour | None
    chance: float
    covered: float = 0.0
    """The log odds that another disc is over it."""
    covering: float = 0.0
    error_mm: float = 1.0

    @property
    def size(self) -> Size:
        return Size.LARGE if self.radius_mm > Size.SMALL.radius_mm else Size.SMALL


@dataclass(frozen=True, eq=False)
class _Peak:
    row: int
    column: int
    near: Floats
    """The heat at each of `_AROUND`."""
    is_alone: bool

    @property
    def height(self) -> float:
        return float(self.near[len(self.near) // 2])

    @property
    def weight(self) -> float:
        return float(self.near.sum()) / _WHOLE_PEAK

    @property
    def cell(self) -> Points:
        """The top of the parabola through the logarithms of its neighbours, as (column, row)."""
        logs = np.log(self.near.reshape(7, 7) + 1e-4)
        before, after = np.array([logs[3, 2], logs[2, 3]]), np.array([logs[3, 4], logs[4, 3]])
        return np.add([self.column, self.row], peak_offset(before, logs[3, 3], after), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class CloseView:
    """What the finder was given, for the judge to look at too."""

    window: Window
    shades: Floats
    lean: Points
    """Along the rows and down the columns."""


@dataclass(frozen=True, eq=False)
class Inspection:
    view: CloseView
    window: Window
    """Of the finder's cells."""
    output: Floats
    own: Mask
    """The cells that no other inspection answers for."""
    obstruction: Floats
    """The scout's chance of one, in each cell."""

    @cached_property
    def surfaces(self) -> Floats:
        """The chance of each `Surface` in each cell."""
        logits = self.output[channels.SURFACES].copy()
        # From close to, felt that a camera has smoothed is just like paper, so clutter needs the scout's word too.
        logits[Surface.CLUTTER] += 2 * np.log(np.minimum(cv2.dilate(self.obstruction, np.ones((9, 9))) * 4 + 0.005, 1))
        return special.softmax(logits, axis=0)

    @cached_property
    def discs(self) -> list[Detection]:
        """The likeliest first."""
        discs = []
        for channel in range(channels.RIM_CENTRE):
            for peak in self._peaks(channel):
                here, centre_mm = self.output[:, peak.row, peak.column], self.window.to_mm(peak.cell)
                if channel == channels.OTHER_CENTRE:
                    radius_mm = channels.USUAL_OTHER_RADIUS_MM * float(np.exp(here[channels.OTHER_RADIUS]))
                    discs += [Detection(centre_mm, radius_mm, None, min(peak.height / _SURE_PEAK, 1))] * (
                        peak.height > 0.15
                    )
                    continue
                chance = min(1.2 * peak.weight, peak.height / _SURE_PEAK, 1)
                if peak.height < _PLAINLY_A_WINK:
                    # Only the scout sees enough of a hand to know that this is its fingertip.
                    chance *= 1 - float(self.obstruction[peak.row, peak.column])
                disc = Detection(
                    centre_mm,
                    (Size.LARGE if channel % 2 else Size.SMALL).radius_mm,
                    list(Colour)[channel // 2],
                    chance,
                    float(here[channels.COVERED][channel]),
                    float(here[channels.COVERING][channel]),
                    _PEAK_ERROR_MM / max(peak.height, _SURE_PEAK),
                )
                discs += [disc, *self._twin(disc, peak)]
        return sorted(discs, key=lambda disc: -disc.chance)

    @cached_property
    def rims(self) -> list[tuple[Points, float]]:
        """Where the middle of the pot's rim may seem to be, and the chance of each."""
        return [(self.window.to_mm(peak.cell), peak.height) for peak in self._peaks(channels.RIM_CENTRE)]

    def chance_of(self, first: int, stop: int, window: Window) -> Floats:
        """That each pixel of a window shows one of a run of `Surface`s."""
        return window.resample(self.surfaces[first:stop].sum(axis=0), self.window)

    def _peaks(self, channel: int) -> Iterator[_Peak]:
        if self.output[channel].max() < special.logit(_FAINTEST_PEAK):
            return
        heat = np.pad(chances(self.output[channel]), 3)
        # A faint peak beside a higher one is only its shoulder.
        near, wide = (cv2.dilate(heat, np.ones((side, side), np.uint8)) for side in (3, 5))
        tops = np.argwhere(((heat > _FAINTEST_PEAK) & (heat >= np.where(heat > _CLEAR_PEAK, near, wide)))[3:-3, 3:-3])
        for row, column in tops[self.own[tuple(tops.T)]].tolist():
            is_alone = (np.abs(tops - (row, column)).max(axis=1) <= 4).sum() == 1
            yield _Peak(row, column, heat[row : row + 7, column : column + 7].ravel(), bool(is_alone))

    def _twin(self, disc: Detection, peak: _Peak) -> Iterator[Detection]:
        """Two winks of a sort that nearly coincide make one peak, which is long and too heavy."""
        if peak.is_alone and peak.weight > _TWO_IN_ONE:
            along = np.linalg.eigh(np.cov(_AROUND.T, aweights=peak.near))[1][:, -1]
            cell = peak.cell + np.copysign(1.8, peak.near @ _AROUND @ along) * along
            chance = min(peak.weight - _TWO_IN_ONE + 0.1, 0.4)
            yield replace(disc, apparent_mm=self.window.to_mm(cell), chance=chance, covered=0, covering=0, error_mm=2)


def inspect(survey: Survey, within: Mask | None = None) -> tuple[list[Inspection], Mask]:
    """Those nearest the middle first, and what was left for lack of time. `within` takes the place of its things."""
    things = grown(survey.things, 1) if within is None else within
    labels = measure.label(things)
    windows = {}
    for region in measure.regionprops(labels):
        top, left, bottom, right = region.bbox
        low_mm, high_mm = survey.window.to_mm([(left, bottom - 1), (right - 1, top)])
        windows[region.label] = Window.spanning(low_mm - _CONTEXT_MM, high_mm + _CONTEXT_MM, FINDER_PX_PER_MM)
    inspections, unread, left_mm2 = [], np.zeros_like(things), MOST_INSPECTED_MM2
    for label in sorted(windows, key=lambda label: float(np.hypot(*windows[label].middle_mm))):
        window = windows[label]
        if (area_mm2 := window.shape[0] * window.shape[1] / window.px_per_mm**2) > left_mm2:
            unread |= labels == label
            continue
        left_mm2 -= area_mm2
        inspection = _inspected(survey, window)
        nearby = inspection.window.resample(labels.astype(np.float32), survey.window, cv2.INTER_NEAREST)
        own = grown(nearby == label, 3) & ((nearby == label) | (nearby == 0))
        inspections.append(replace(inspection, own=own & inspection.own))
    return inspections, unread


def _inspected(survey: Survey, window: Window) -> Inspection:
    view, shown = top_view(survey.image, survey.calibration, window)
    lean = survey.calibration.lean(window.middle_mm) * (1, -1)
    planes = channels.finder_input(view, window.resample(survey.felt, survey.window), lean)
    close = CloseView(window, cv2.merge(list(planes[:3])), lean)
    output = found(planes)
    cells = Window(
        window.to_mm(np.full(2, (FINDER_STRIDE - 1) / 2)), output.shape[1:], FINDER_PX_PER_MM / FINDER_STRIDE
    )
    return Inspection(
        close,
        cells,
        output,
        cells.resample_mask(shown, window),
        cells.resample(survey.marks[Mark.OBSTRUCTION], survey.window),
    )


def hidden_from_view(survey: Survey, inspections: Sequence[Inspection], unread: Mask) -> Mask:
    """What the survey took for an obstruction, as the closer look corrects it."""
    hidden = survey.obstructed | unread
    for one in inspections:
        part, window = survey.window.part(one.window)
        looked_at = window.resample_mask(one.own, one.window)
        hidden[part][looked_at] = (one.chance_of(Surface.CLUTTER, Surface.CLUTTER + 1, window) > 0.5)[looked_at]
    return hidden
