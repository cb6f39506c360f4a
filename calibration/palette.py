"""This set's four colours, learnt from the winks in a picture.

Shades are held as luma and two chromas, as in JPEG, because cameras blur the chromas more. Felt is (1, 0, 0).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.light import Floats
from winkeye.rules.equipment import Colour

TO_LUMA_CHROMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32)
TO_RGB = np.linalg.inv(TO_LUMA_CHROMA)
# A lamp reflected in a wink.
GLOSS = np.array([1.3, 0, 0], np.float32)

# Stand-ins for a colour of which no whole wink shows.
_USUAL_RGB = np.array([(0.25, 0.4, 0.85), (0.25, 0.65, 0.45), (0.95, 0.25, 0.3), (1.1, 1.0, 0.3)], np.float32)
_FURTHEST_SHADE = 18.0
# The cosine of an angle of hue, and the chroma below which there is no hue to speak of: in black, and for each luma.
_SAME_HUE, _NOISE, _GREY = 0.7, 0.004, 0.03


@dataclass(frozen=True, eq=False)
class Palette:
    """One row for each colour, in the order of play."""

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


def learn_palette(faces: Floats, rows: NDArray[np.intp], weights: Floats) -> Palette:
    """From the shades of the winks' faces, shape (N, 3), and the row that each is thought to belong to."""
    shades = _USUAL_RGB @ TO_LUMA_CHROMA.T
    spreads = np.array([4 * _spread(shade) for shade in shades])
    for row in np.unique(rows):
        mine, shares = faces[rows == row], weights[rows == row]
        # A wink that mirrors a lamp, or has been given the wrong name, says nothing of its colour's shade.
        typical = mine[(np.abs(mine[:, None] - mine).sum(axis=-1) @ shares).argmin()]
        alike = Palette(typical[None], _spread(typical)[None]).distances(mine)[0] < _FURTHEST_SHADE
        shades[row] = np.average(mine[alike], axis=0, weights=shares[alike])
        spreads[row] = _spread(shades[row]) + np.cov(mine[alike].T, aweights=shares[alike], bias=True)
    return Palette(shades, spreads)


def colour_like(rgb: Floats) -> Colour | None:
    """The colour of wink whose hue is near that of a shade in red, green and blue."""
    chroma, usual = (TO_LUMA_CHROMA[1:] @ rgb), _USUAL_RGB @ TO_LUMA_CHROMA[1:].T
    grey = _NOISE + _GREY * (TO_LUMA_CHROMA[0] @ rgb)
    likeness = usual @ chroma / np.linalg.norm(usual, axis=1) / (np.linalg.norm(chroma) + grey)
    return list(Colour)[int(likeness.argmax())] if likeness.max() > _SAME_HUE else None


def _spread(shade: Floats) -> Floats:
    """A wink may be lit more or less, or shine with white, but it keeps its hue."""
    return cast(
        Floats,
        0.15**2 * np.outer(shade, shade)
        + 0.1**2 * np.outer(GLOSS - shade, GLOSS - shade)
        + np.diag([0.03**2, 0.02**2, 0.02**2]).astype(np.float32),
    )
