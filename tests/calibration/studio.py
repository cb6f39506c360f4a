"""Draws a table, a mat, a pot and winks as a known camera sees them."""

from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, corners_mm, plain_lens
from winkeye.calibration.whole_mat.corners import corners_px
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat

FELT, WOOD, FLOOR, SLEEVE = (200, 196, 185), (150, 100, 55), (60, 80, 70), (30, 50, 140)
SHADES = [(30, 70, 180), (30, 140, 70), (200, 35, 40), (220, 200, 40)]
WINKS = [(-120, 60, 11), (-70, -80, 8), (90, 70, 8), (130, -40, 11), (20, 95, 8), (55, -85, 11), (-140, -30, 8)]


def camera(
    tilt=4.0, bearing=0.0, roll=0.0, distance_mm=1750.0, k1=0.0, size_px=(1280, 720), aim_mm=(0, 0), mat=TOURNAMENT_MAT
):
    """Angles are in degrees. At bearing 0 the camera stands at the mat's side, and at 90 at its end."""

    def about(axis, degrees):
        return cv2.Rodrigues(np.eye(3)[axis] * np.radians(degrees))[0]

    to_world = about(2, bearing) @ about(0, tilt) @ about(2, roll) @ np.diag([1, -1, -1])
    position = np.array([*aim_mm, 0]) - distance_mm * to_world[:, 2]
    lens = plain_lens(size_px, k1)
    focal_px = 1.25 * lens.unit_px
    inner = np.array([(focal_px, 0, lens.centre_px[0]), (0, focal_px, lens.centre_px[1]), (0, 0, 1)])
    homography = inner @ to_world.T @ np.column_stack([np.eye(3)[:, :2], -position])
    return Calibration(size_px, homography / homography[2, 2], tuple(position), mat, lens)


@dataclass
class Shoot:
    view: Calibration
    felt: tuple = FELT
    table: tuple = WOOD
    margin_mm: tuple = (90, 70)
    has_pot: bool = True
    arm: tuple = ()
    """Where a sleeve starts and ends, in millimetres."""
    sun: tuple = ()
    """Likewise, for a band of sunlight that burns out the felt."""

    lined_up: tuple = ()
    """The places of more winks."""

    def photo(self):
        view, mat = self.view, self.view.mat
        canvas = cv2.resize(np.array([[FLOOR]], np.uint8), np.multiply(view.size_px, 3).tolist())

        def fill(outline_mm, colour, height_mm=0.0, on=canvas):
            pixels = (view.to_pixels(outline_mm, height_mm) + 0.5) * 3 - 0.5
            cv2.fillPoly(on, [np.round(pixels * 16).astype(np.int32)], colour, shift=4)

        fill(
            _outline(corners_mm(Mat(*np.add((mat.length_mm, mat.width_mm), np.multiply(self.margin_mm, 2))))),
            self.table,
        )
        fill(_outline(corners_mm(mat)), self.felt)
        for n, (x, y, radius) in enumerate((*WINKS, *((x, y, 11) for x, y in self.lined_up))):
            for height_mm in (0.4, 1.1):
                fill(_circle(x, y, radius - 0.15), SHADES[n % 4], height_mm)
        for share in np.linspace(0, 1, 20) if self.has_pot else ():
            fill(_circle(0, 0, 18.85 + 5 * share), SHADES[2], 38 * share)
        if self.arm:
            fill(_band(*self.arm, 60), SLEEVE)
        image = cv2.resize(canvas, view.size_px, interpolation=cv2.INTER_AREA).astype(np.float32)
        if self.sun:
            gain = np.ones(canvas.shape[:2], np.uint8)
            fill(_band(*self.sun, 130), 2, on=gain)
            image *= gain[1::3, 1::3, None]
        image += 1.5 * np.random.default_rng(1).standard_normal((*image.shape[:2], 1), np.float32)
        return np.clip(cv2.GaussianBlur(image, (0, 0), 0.6) + 0.5, 0, 255).astype(np.uint8)


def corner_error_mm(found, true):
    """The worst, whichever end was taken as +x."""
    return np.linalg.norm(true.to_mm(corners_px(found))[:, None] - corners_mm(true.mat), axis=-1).min(axis=0).max()


def _outline(corners):
    return np.concatenate([np.linspace(*pair, 40) for pair in zip(corners, np.roll(corners, -1, 0), strict=True)])


def _circle(x, y, radius):
    angles = np.linspace(0, 2 * np.pi, 90)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def _band(start, end, half_width):
    along = np.subtract(end, start)
    aside = along[::-1] * (1, -1) * half_width / np.hypot(*along)
    return _outline(np.array([start + aside, end + aside, end - aside, start - aside]))
