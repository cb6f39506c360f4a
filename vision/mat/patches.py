"""Close views of each wink or pile, in even light."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Floats, Mask, near_felt
from winkeye.calibration.palette import TO_LUMA_CHROMA
from winkeye.vision.mat.inspection import Detection, Inspection
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window, grown, top_view
from winkeye.vision.model.channels import Surface

_MARGIN_MM = 6.0
# Discs with a wider gap than this are plainly apart, and neither is in the other's shadow.
_CLEAR_GAP_MM = 3.0
# With nothing likelier beside it, a disc with less chance than this is not worth painting.
_LEAST_LONE_CHANCE, _LEAST_CHANCE = 0.1, 0.05


@dataclass(frozen=True, eq=False)
class Patch:
    window: Window
    detections: tuple[Detection, ...]
    """The likeliest first."""
    shades: Floats
    """Luma and chromas relative to the felt, shape (rows, columns, 3)."""
    coloured: Mask
    """What has to be explained."""
    usable: Mask
    """What may be compared with: not the pot, a hand, the table or another patch."""
    lean: Points
    """As `Calibration.lean`."""
    inspection: Inspection

    @cached_property
    def steepness(self) -> Floats:
        """How fast the shade changes, per millimetre."""
        across, down = (
            cv2.Sobel(self.shades, cv2.CV_32F, *axis, scale=self.window.px_per_mm / 8) for axis in ((1, 0), (0, 1))
        )
        return cast(Floats, np.sqrt((across * across + down * down) @ np.ones(3, np.float32)))

    @cached_property
    def faces(self) -> Floats:
        """The chance that each pixel shows each colour of wink, and then some other disc."""
        kinds = range(Surface.WINK, Surface.POT)
        return np.stack([self.inspection.chance_of(kind, kind + 1, self.window) for kind in kinds])


def cut_patches(survey: Survey, inspections: Sequence[Inspection]) -> list[Patch]:
    """One for each group of discs that may touch."""
    return [cut_patch(survey, inspection, group) for inspection in inspections for group in groups_of(inspection.discs)]


def groups_of(discs: Sequence[Detection]) -> Iterator[tuple[Detection, ...]]:
    discs = [disc for disc in discs if disc.chance > _LEAST_CHANCE]
    if not discs:
        return
    centres, radii = np.array([disc.apparent_mm for disc in discs]), np.array([disc.radius_mm for disc in discs])
    near = np.linalg.norm(centres - centres[:, None], axis=-1) < radii + radii[:, None] + _CLEAR_GAP_MM
    count, labels = connected_components(near)
    for label in range(count):
        group = tuple(disc for disc, its in zip(discs, labels, strict=True) if its == label)
        if any(disc.colour and disc.chance > _LEAST_LONE_CHANCE for disc in group):
            yield group


def cut_patch(survey: Survey, inspection: Inspection, group: tuple[Detection, ...]) -> Patch:
    # Finer than this shows no more of a wink's edge, and takes longer.
    scale = float(np.clip(survey.calibration.px_per_mm() * 1.1, 1.0, 1.5))
    reaches = np.array([disc.apparent_mm + np.array([[-1], [1]]) * (disc.radius_mm + _MARGIN_MM) for disc in group])
    window = Window.spanning(reaches[:, 0].min(axis=0), reaches[:, 1].max(axis=0), scale)
    view, shown = top_view(survey.image, survey.calibration, window)
    outside_mm = np.min([window.distance_mm(disc.apparent_mm) - disc.radius_mm for disc in group], axis=0)
    discs = inspection.chance_of(Surface.WINK, Surface.POT, window)
    others = inspection.chance_of(Surface.POT, Surface.CLUTTER + 1, window)
    mine = (discs > 0.5) & (outside_mm < _CLEAR_GAP_MM / 2)
    usable = shown & ~grown((others > 0.5) | ((discs > 0.5) & (outside_mm > _CLEAR_GAP_MM)), 1.3 * scale)
    bare = shown & ~grown(discs + others > 0.3, 2.6 * scale)
    felt = near_felt(view, bare, window.resample(survey.felt, survey.window), scale)
    shades = cast(Floats, cv2.transform(view / felt, TO_LUMA_CHROMA))
    return Patch(window, group, shades, mine & usable, usable, survey.calibration.lean(window.middle_mm), inspection)
