"""Votes for the centres of circles of a known size."""

from functools import lru_cache
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.light import Floats


def edge_field(shades: Floats, px_per_mm: float, faint: float) -> Floats:
    """Each pixel's edge as a vector at twice its angle, so that light-to-dark and dark-to-light agree.

    Its length nears 1 for steps well over `faint`, so that a faint rim counts almost as much as a bold outline.
    The shape is (2, rows, columns).
    """
    smooth = cv2.GaussianBlur(shades, (0, 0), 0.5 * px_per_mm)
    across = cv2.Scharr(smooth, cv2.CV_32F, 1, 0, scale=px_per_mm / 16)
    down = cv2.Scharr(smooth, cv2.CV_32F, 0, 1, scale=px_per_mm / 16)
    channels = np.array([1, 2, 2], np.float32)
    xx, yy, xy = (across * across) @ channels, (down * down) @ channels, (across * down) @ channels
    energy = xx + yy
    # Only the crest of a blurred edge says where it is.
    crest = cv2.dilate(energy, np.ones((3, 3), np.uint8)) + faint**2
    return cast(Floats, np.stack([xx - yy, 2 * xy]) / crest)


def ring_votes(field: Floats, radius_px: float) -> Floats:
    """For each pixel, the share of a circle round it that edges follow."""
    cosine, sine = _ring(round(radius_px, 1))
    return cast(Floats, correlate(field[0], cosine) + correlate(field[1], sine))


def disc_sums(values: Floats, radius_px: float) -> Floats:
    """For each pixel, the sum of `values` over a disc round it."""
    return correlate(values, _disc(round(radius_px, 1)))


def correlate(values: Floats, kernel: Floats) -> Floats:
    return cast(Floats, cv2.filter2D(values, -1, kernel, borderType=cv2.BORDER_CONSTANT))


def _polar(reach: int) -> tuple[Floats, Floats]:
    rows, columns = np.mgrid[-reach : reach + 1, -reach : reach + 1].astype(np.float32)
    return np.hypot(rows, columns), np.arctan2(rows, columns)


@lru_cache(maxsize=64)
def _ring(radius_px: float) -> tuple[Floats, Floats]:
    distance, angle = _polar(int(radius_px) + 2)
    ring = np.exp(-0.5 * ((distance - radius_px) / 0.7) ** 2)
    ring /= ring.sum()
    return ring * np.cos(2 * angle), ring * np.sin(2 * angle)


@lru_cache(maxsize=64)
def _disc(radius_px: float) -> Floats:
    return cast(Floats, np.clip(radius_px + 0.5 - _polar(int(radius_px) + 1)[0], 0, 1))
