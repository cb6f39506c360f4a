"""What the networks take and give. Training and reading both go by this."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

# The scout takes in the whole mat at once, and marks each cell of 4 × 4 pixels.
SCOUT_PX_PER_MM = 1 / 3
SCOUT_STRIDE = 4
# The finder looks closely wherever the scout saw a disc, and marks each cell of 2 × 2 pixels.
FINDER_PX_PER_MM = 1.25
FINDER_STRIDE = 2


class Mark(IntEnum):
    """The scout's channels. Each is a logit."""

    DISC = 0
    POT = 1
    OBSTRUCTION = 2


class Surface(IntEnum):
    """What a cell of the finder shows. The four colours follow `WINK` and `POTTED`, in the order of play."""

    FELT = 0
    WINK = 1
    OTHER_DISC = 5
    POT = 6
    POTTED = 7
    CLUTTER = 11


# A sort of wink is twice its colour's place in the order of play, plus one if it is large.
SORTS = 8

# The finder's channels, after one for the centres of each sort of wink.
# All but the radius are logits. Centres are where the upper face seems to be.
OTHER_CENTRE = SORTS
RIM_CENTRE = SORTS + 1
CENTRES = slice(0, RIM_CENTRE + 1)
COVERED = slice(CENTRES.stop, CENTRES.stop + SORTS)
COVERING = slice(COVERED.stop, COVERED.stop + SORTS)
OTHER_RADIUS = COVERING.stop  # the logarithm of its ratio to USUAL_OTHER_RADIUS_MM
SURFACES = slice(OTHER_RADIUS + 1, OTHER_RADIUS + 2 + Surface.CLUTTER)
FINDER_CHANNELS = SURFACES.stop
USUAL_OTHER_RADIUS_MM = 16.0

INPUT_CHANNELS = 5
# Keeps noise in nearly black pixels from looking like a tint.
_BLACK = np.float32(8)


def network_input(view: NDArray[np.uint8], felt: NDArray[np.uint8] | NDArray[np.float32]) -> NDArray[np.float32]:
    """A view relative to its felt, then the felt's own hue, which may be dye or lamplight. Shape (5, rows, columns)."""
    white = np.broadcast_to(felt + _BLACK, view.shape)
    planes = np.empty((INPUT_CHANNELS, *view.shape[:2]), np.float32)
    np.minimum(((view + _BLACK) / white).transpose(2, 0, 1) - 1, 1.5, out=planes[:3])
    red, green, blue = np.log(white[len(white) // 2, white.shape[1] // 2])
    planes[3], planes[4] = red - green, blue - green
    return planes
