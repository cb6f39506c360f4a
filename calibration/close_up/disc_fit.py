"""The camera for which the outlines of the winks and the pot are circles of their known sizes."""

from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.geometry import Floats, Points
from winkeye.calibration.pinhole import USUAL_FOCAL

# An outline is good to about this much as a whole, however many pixels long it is.
_OUTLINE_ERROR_MM = 0.08
_MEASURES_PER_OUTLINE = 8
# A rounded rim turns away from the light, so its colour ends a little short. Blur and sharpening vary that.
_USUAL_SWELLING_MM = -0.1
_SWELLING_SPREAD_MM = 0.05
# People zoom in for a close-up, or crop one from a wider photo.
_FOCAL_LOG_SPREAD = 0.6


@dataclass(frozen=True)
class Pose:
    """A camera aimed at the origin. Picture points are from the picture's centre, in half diagonals."""

    log_mm_per_unit: float
    tilt_x: float = 0.0
    tilt_y: float = 0.0
    log_focal: float = float(np.log(USUAL_FOCAL))

    @property
    def camera_mm(self) -> Floats:
        return np.asarray(self._rotation[:, 2] * np.exp(self.log_focal + self.log_mm_per_unit))

    @property
    def _rotation(self) -> Floats:
        return np.asarray(cv2.Rodrigues(np.array([self.tilt_x, self.tilt_y, 0.0]))[0], np.float64)

    def to_mm(self, points: Points, height_mm: Floats | float = 0.0) -> Points:
        rotation, camera = self._rotation, self.camera_mm
        rays = (points * (1, -1)) @ rotation[:, :2].T - np.exp(self.log_focal) * rotation[:, 2]
        # Rays that miss the table are sent far away.
        return np.asarray(camera[:2] + rays[:, :2] * ((height_mm - camera[2]) / np.minimum(rays[:, 2], -0.05))[:, None])

    def edges_mm(self, points: Points, normals: Points, height_mm: float) -> tuple[Points, Points]:
        """Edge points and their normals on a level plane."""
        on_plane = self.to_mm(points, height_mm)
        along = self.to_mm(points + 1e-4 * normals[:, ::-1] * (1, -1), height_mm) - on_plane
        return on_plane, along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]


@dataclass(frozen=True, eq=False)
class Body:
    """A wink or the pot: picture points on level circles about one upright axis."""

    points: Points
    radii_mm: Floats
    heights_mm: Floats
    centre_mm: Points
    weight: float
    """1 for a whole outline of something that lies flat on the felt."""


def fitted_pose(pose: Pose, bodies: list[Body]) -> tuple[Pose, Floats]:
    """The best pose near this one, and how far each body's outline typically is from its circle, in millimetres."""
    counts = np.array([len(body.points) for body in bodies])
    owner = np.repeat(np.arange(len(bodies)), counts)
    points = np.concatenate([body.points for body in bodies])
    radii_mm = np.concatenate([body.radii_mm for body in bodies])
    heights_mm = np.concatenate([body.heights_mm for body in bodies])
    trust = (np.array([body.weight for body in bodies]) / counts)[owner] * _MEASURES_PER_OUTLINE / _OUTLINE_ERROR_MM**2
    # The unknowns are the pose, the swelling, and each body's centre.
    centres_mm = np.concatenate([body.centre_mm for body in bodies])
    values = np.array([pose.log_mm_per_unit, pose.tilt_x, pose.tilt_y, pose.log_focal, 0.0, *centres_mm])
    usual, firmness = np.zeros_like(values), np.zeros_like(values)
    usual[3:5] = np.log(USUAL_FOCAL), _USUAL_SWELLING_MM
    firmness[1:5] = np.array([0.4, 0.4, _FOCAL_LOG_SPREAD, _SWELLING_SPREAD_MM]) ** -2
    slopes, rows = np.zeros((len(points), len(values))), np.arange(len(points))
    for outlier_mm in (1.0, 0.6, 0.4, 0.25, 0.2, 0.2, 0.2):
        on_plane = Pose(*values[:4]).to_mm(points, heights_mm)
        offsets = on_plane - values[5:].reshape(-1, 2)[owner]
        distances = np.maximum(np.hypot(*offsets.T), 1e-6)
        radial, misfit = offsets / distances[:, None], distances - radii_mm - values[4]
        for n, nudge in enumerate(np.eye(4) * 1e-6):
            slopes[:, n] = ((Pose(*values[:4] + nudge).to_mm(points, heights_mm) - on_plane) * radial).sum(1) / 1e-6
        slopes[:, 4] = -1
        slopes[rows, 5 + 2 * owner], slopes[rows, 6 + 2 * owner] = -radial.T
        # A body that fits badly as a whole is tilted, raised or something else, so none of its points is trusted.
        typical_mm = np.bincount(owner, np.abs(misfit)) / counts
        weighted = slopes.T * (
            trust / (1 + (misfit / outlier_mm) ** 2) / (1 + (2 * typical_mm / outlier_mm) ** 2)[owner]
        )
        normal = weighted @ slopes + np.diag(firmness + 1e-6)
        values -= np.linalg.solve(normal, weighted @ misfit + firmness * (values - usual))
        values[:4] = np.clip(values[:4], (pose.log_mm_per_unit - 1, -1, -1, -1), (pose.log_mm_per_unit + 1, 1, 1, 2))
    return Pose(*map(float, values[:4])), np.asarray(typical_mm)
