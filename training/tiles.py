"""A path-traced square of the mat with no colours of its own, so that each use of it can be given new ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from training.heaps import TILE_MM, Body, Vector

TILE_PX_PER_MM = 2.0
TILE_PX = round(TILE_MM * TILE_PX_PER_MM)
# The pot's albedo in the two lightings that a tile holds.
DARK_POT, BRIGHT_POT = 0.1, 0.85


@dataclass(frozen=True, eq=False)
class Tile:
    """As the camera sees it, redrawn from above. x runs along the rows, and y down the columns."""

    bodies: list[Body]
    lean: Vector
    """How far things seem to move for each millimetre that they stand above the felt."""
    owners: NDArray[np.uint8]
    """For each pixel, 0 for felt, or one more than the index of the body that shows."""
    gloss: NDArray[np.float16]
    """Light that is mirrored, whatever the colour beneath."""
    lit: NDArray[np.float16]
    """Light that is scattered, for an albedo of 1, beside a dark pot and a bright one. Shape (2, rows, columns)."""
