"""This set's four colours, learnt from the winks in a picture.

Shades are held as luma and two chromas, as in JPEG, because cameras blur the chromas more. Felt is (1, 0, 0).
"""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.light import Floats
from winkeye.rules.equipment import Colour

TO_LUMA_CHROMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32)
TO_RGB = np.linalg.inv(TO_LUMA_CHROMA)
# A lamp reflected in a wink.
GLOSS = np.array([1.3, 0, 0], np.float32)

# The hue that people mean by each name, and its spread, in degrees: red runs from maroon to scarlet, yellow from
# amber to lemon, and green from grass to teal.
_NAMED_HUES = np.array([(222, 15), (148, 19), (353, 14), (52, 11)], np.float32)
# Stand-ins for a colour of which no whole wink shows.
_USUAL_RGB = np.array([(0.25, 0.4, 0.85), (0.25, 0.65, 0.45), (0.95, 0.25, 0.3), (1.1, 1.0, 0.3)], np.float32)
# Further than this from the usual hue, in squared spreads, a group of discs doesn't earn the name.
_FURTHEST_NAME = 6.5
_FURTHEST_SHADE = 18.0
_SAME_SHADE_DEGREES = 5.0
_SAME_COLOUR_DEGREES = 28.0


@dataclass(frozen=True, eq=False)
class Palette:
    """One row for each colour in the order of play, then one for each other colour of disc in the picture."""

    shades: Floats
    """Shape (K, 3)."""
    spreads: Floats
    """Covariances, shape (K, 3, 3)."""

    @cached_property
    def precisions(self) -> Floats:
        return np.linalg.inv(self.spreads).astype(np.float32)

    def distances(self, shades: Floats) -> Floats:
        """Squared Mahalanobis distances, shape (K, N), of shades of shape (N, 3)."""
        offsets = shades[None] - self.shades[:, None]
        return cast(Floats, ((offsets @ self.precisions) * offsets).sum(axis=-1))

    @staticmethod
    def name(row: int) -> Colour | None:
        return list(Colour)[row] if row < len(Colour) else None


def hues(shades: Floats) -> Floats:
    """Degrees round the colour wheel, for shades of shape (N, 3)."""
    rgb = np.maximum(shades @ TO_RGB.T, 0).astype(np.float32)
    return cast(Floats, cv2.cvtColor(rgb[None], cv2.COLOR_RGB2HSV)[0, :, 0])


def hue_gap(one: Floats | float, other: Floats | float) -> Floats:
    return cast(Floats, np.abs((np.asarray(one) - other + 180) % 360 - 180))


def learn_palette(faces: Floats, weights: Floats, tint: Floats) -> Palette:
    """From the shades of the discs' faces, shape (N, 3). `tint` is the felt's own colour, which names must undo."""
    usual = (_USUAL_RGB / tint) @ TO_LUMA_CHROMA.T
    if not len(faces):
        return Palette(usual, np.array([4 * _spread(shade) for shade in usual]))
    hue = hues(((faces @ TO_RGB.T) * tint) @ TO_LUMA_CHROMA.T)
    peaks, support = _hue_peaks(hue, weights)
    named = _name_peaks(peaks, support)
    taken = [peaks[peak] for peak in named if peak is not None]
    strange = [peak for peak in peaks if all(hue_gap(peak, other) > _SAME_COLOUR_DEGREES for other in taken)]
    centres = [None if peak is None else peaks[peak] for peak in named] + strange
    gaps = np.array([np.full(len(hue), 180) if centre is None else hue_gap(hue, centre) for centre in centres])

    shades, spreads = [], []
    for row in range(len(centres)):
        members = (gaps.argmin(axis=0) == row) & (gaps[row] <= _SAME_COLOUR_DEGREES)
        if members.any():
            # A pen or a squidger may share a colour's hue, but hardly its shade.
            typical = faces[members][
                np.abs(faces[members][:, None] - faces[members]).sum(axis=-1).dot(weights[members]).argmin()
            ]
            members &= Palette(typical[None], _spread(typical)[None]).distances(faces)[0] < _FURTHEST_SHADE
            share = weights[members] * np.exp(-((gaps[row, members] / _SAME_COLOUR_DEGREES) ** 2))
            shade = np.average(faces[members], axis=0, weights=share)
            scatter = np.cov(faces[members].T, aweights=share, bias=True)
            shades.append(shade)
            spreads.append(_spread(shade) + scatter)
        elif row < len(Colour):
            shades.append(usual[row])
            spreads.append(4 * _spread(usual[row]))
    return Palette(np.array(shades, np.float32), np.array(spreads, np.float32))


def _spread(shade: Floats) -> Floats:
    """A wink may be lit more or less, or shine with white, but it keeps its hue."""
    return cast(
        Floats,
        0.15**2 * np.outer(shade, shade)
        + 0.1**2 * np.outer(GLOSS - shade, GLOSS - shade)
        + np.diag([0.03**2, 0.02**2, 0.02**2]).astype(np.float32),
    )


def _hue_peaks(hue: Floats, weights: Floats) -> tuple[list[float], list[float]]:
    degrees = np.arange(360, dtype=np.float32)
    density = np.exp(-0.5 * (hue_gap(degrees[:, None], hue) / _SAME_SHADE_DEGREES) ** 2) @ weights
    tops = np.flatnonzero((density > np.roll(density, 1)) & (density >= np.roll(density, -1)) & (density > 0.1))
    tops = tops[np.argsort(-density[tops])][:9]
    return degrees[tops].tolist(), density[tops].tolist()


def _name_peaks(peaks: list[float], support: list[float]) -> tuple[int | None, ...]:
    """Give each name to at most one group, so that teal beside sky blue is green, though alone it might be either."""
    merit: list[dict[int | None, float]] = []
    for usual, spread in _NAMED_HUES:
        misfit = [float(hue_gap(peak, usual) / spread) ** 2 for peak in peaks]
        near = (n for n in range(len(peaks)) if misfit[n] < _FURTHEST_NAME)
        merit.append({None: 0.0} | {n: _FURTHEST_NAME - misfit[n] + 4 * float(np.log1p(support[n])) for n in near})

    def total(named: tuple[int | None, ...]) -> float:
        taken = [peak for peak in named if peak is not None]
        return sum(row[peak] for row, peak in zip(merit, named, strict=True)) if len(set(taken)) == len(taken) else -1

    return max(itertools.product(*merit), key=total)
