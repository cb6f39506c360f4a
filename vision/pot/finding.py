"""Where the pot stands, and what part of the mat it hides."""

from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Points
from winkeye.calibration.light import Floats, Mask
from winkeye.calibration.palette import TO_LUMA_CHROMA, hue_gap, hues
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, POT_HEIGHT_MM, POT_RIM_RADIUS_MM
from winkeye.vision.mat.circles import disc_sums, edge_field, ring_votes
from winkeye.vision.mat.patches import Patch, cut_patch
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window

# Players centre the pot by eye, and knock it now and then.
FURTHEST_OFF_CENTRE_MM = 130.0


@dataclass(frozen=True, eq=False)
class Pot:
    base_mm: Points
    rim_mm: Points
    """Where the middle of the rim seems to be, against the felt."""
    rim_radius_mm: float
    shade: Floats
    patch: Patch

    def hides(self, window: Window, margin_mm: float = 1.5) -> Mask:
        """The sides curve in, so they widen slowly from the base and then flare."""
        x, y = window.axes()
        reach = self.rim_radius_mm + margin_mm + float(np.linalg.norm(self.rim_mm - self.base_mm))
        hidden = np.zeros(window.shape, bool)
        columns, rows = (
            np.flatnonzero(abs(x - self.base_mm[0]) < reach),
            np.flatnonzero(abs(y - self.base_mm[1]) < reach),
        )
        if len(rows) and len(columns):
            near = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            for share in np.linspace(0, 1, 9):
                centre = (self.base_mm + share * (self.rim_mm - self.base_mm)).astype(np.float32)
                radius = POT_BASE_RADIUS_MM + share**3 * (self.rim_radius_mm - POT_BASE_RADIUS_MM) + margin_mm
                hidden[near] |= (x[:, near[1]] - centre[0]) ** 2 + (y[near[0]] - centre[1]) ** 2 < radius**2
        return hidden


def find_pot(survey: Survey) -> Pot | None:
    radius_mm = POT_RIM_RADIUS_MM / (1 - POT_HEIGHT_MM / survey.calibration.camera_mm[2])
    for rough in _likely_rims(survey, radius_mm):
        if pot := _fit_pot(survey, rough, radius_mm):
            return pot
    return None


def _likely_rims(survey: Survey, radius_mm: float) -> list[Points]:
    """Round things of the rim's size. A large squidger is one too, so the nearest to the mat's middle come first."""
    calibration, scale = survey.calibration, survey.window.px_per_mm
    window, middle = survey.window, calibration.apparent_mm(np.zeros(2), POT_HEIGHT_MM)
    if calibration.mat:
        reach = FURTHEST_OFF_CENTRE_MM + radius_mm
        window = Window.spanning(middle - reach, middle + reach, scale)
    filled = window.resample_mask(survey.things | survey.obstructed, survey.window).astype(np.float32)
    view, felt = (window.resample(grid, survey.window).astype(np.float32) for grid in (survey.view, survey.felt))
    shades = cv2.transform(view / (felt + 1), TO_LUMA_CHROMA).astype(np.float32)
    cover = disc_sums(filled, radius_mm * scale) / (np.pi * (radius_mm * scale) ** 2)
    merit = (ring_votes(edge_field(shades, scale, 0.03), radius_mm * scale) + cover - 0.7) * (cover > 0.7)
    if calibration.mat:
        merit *= 1 - 0.5 * np.minimum(window.distance_mm(middle) / FURTHEST_OFF_CENTRE_MM, 1)
    rims = []
    for _ in range(3):
        _, best, _, cell = cv2.minMaxLoc(merit)
        if best < 0.2:
            break
        rims.append(window.to_mm(cell))
        cv2.circle(merit, cell, round(radius_mm * scale / 2), [0], cv2.FILLED)
    return rims


def _fit_pot(survey: Survey, rough_mm: Points, radius_mm: float) -> Pot | None:
    reach = radius_mm + 14
    patch = cut_patch(survey, rough_mm - reach, rough_mm + reach)
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    normals = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    steps = np.arange(-4, 4.01, 0.25)
    centre, radius = rough_mm, radius_mm
    for _ in range(2):
        cells = patch.window.to_cells(centre + normals[:, None] * (radius + steps)[:, None]).astype(np.float32)
        spokes = cv2.remap(patch.shades, cells[..., 0], cells[..., 1], cv2.INTER_LINEAR).astype(np.float32)
        wall = spokes[:, 4:10].mean(axis=1)
        outward = np.linalg.norm(spokes[:, 4:] - spokes[:, :-4], axis=-1)
        # Where the rim is seen against the pot's own side, its edge is faint and not to be trusted.
        against_felt = np.linalg.norm(spokes[:, -6:].mean(axis=1)[:, 1:], axis=1) < 0.5 * np.linalg.norm(
            wall[:, 1:], axis=1
        )
        crest = np.maximum(outward - 0.6 * outward.max(axis=1, keepdims=True), 0) + 1e-9
        offsets = crest @ steps[2:-2] / crest.sum(axis=1)
        design = np.column_stack([normals, np.ones(len(normals))])
        weights = against_felt + 0.02
        for _ in range(6):
            normal = design.T * weights
            move = np.linalg.solve(normal @ design + np.diag([0.01, 0.01, 1.0]), normal @ offsets)
            misses = offsets - design @ move
            weights = (against_felt + 0.02) / (1 + (misses / 0.3) ** 2)
        centre, radius = centre + move[:2], radius + float(move[2])

    shade = np.median(wall, axis=0)
    one_colour = (hue_gap(hues(wall), float(hues(shade[None])[0])) < 20) | (np.linalg.norm(wall - shade, axis=1) < 0.1)
    if one_colour.mean() < 0.7 or (np.abs(misses) < 0.8).mean() < 0.35 or abs(radius / radius_mm - 1) > 0.12:
        return None
    return Pot(_below(survey.calibration, centre), centre, max(radius, radius_mm), shade, patch)


def _below(calibration: Calibration, rim_mm: Points) -> Points:
    return rim_mm - calibration.lean(rim_mm) * POT_HEIGHT_MM
