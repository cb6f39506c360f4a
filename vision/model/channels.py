"""What the networks take and give. Training and reading both go by this."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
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


# The finder is also told the lean: how far things seem to move along the rows and down the columns, for each unit that
# they stand above the felt.
FINDER_LEAN = slice(INPUT_CHANNELS, INPUT_CHANNELS + 2)


def finder_input(
    view: NDArray[np.uint8], felt: NDArray[np.uint8] | NDArray[np.float32], lean: NDArray[np.float64]
) -> NDArray[np.float32]:
    leans = np.broadcast_to(lean.astype(np.float32)[:, None, None], (2, *view.shape[:2]))
    return np.concatenate([network_input(view, felt), leans])


# The judge sees two winks of the finder's view, turned so that the first is on the left and they meet in the middle.
# Its channels are the view's three, three for each wink that give its place and colour, and the lean: how far things
# seem to move along and across, for each unit that they stand above the felt.
PAIR_SHAPE = (40, 56)
PAIR_CHANNELS = 11
FIRST_WINK, SECOND_WINK, PAIR_LEAN_ALONG, PAIR_LEAN_ACROSS = slice(3, 6), slice(6, 9), 9, 10
# It gives logits for apart, the first on top and the second on top; then lengths, in units of JUDGED_MM.
RELATION, OVERLAP, HEIGHTS = slice(0, 3), 3, slice(4, 6)
JUDGE_CHANNELS = HEIGHTS.stop
JUDGED_MM = 3.0

_COLOUR_CODES = np.array([(1, 1, 1), (1, 1, -1), (1, -1, 1), (1, -1, -1)], np.float32)[..., None, None]
_PAIR_Y, _PAIR_X = np.indices(PAIR_SHAPE, np.float32) - (np.array(PAIR_SHAPE, np.float32)[:, None, None] - 1) / 2


@dataclass(frozen=True, eq=False)
class Marked:
    """A wink in the finder's view."""

    pixel: NDArray[np.float64]
    radius_mm: float
    colour: int
    """Its place in the order of play."""


def may_touch(first: Marked, second: Marked, lean: NDArray[np.float64]) -> bool:
    """From the side, a wink that is high in a pile may seem well clear of one that it overhangs."""
    apart = (second.pixel - first.pixel) / FINDER_PX_PER_MM
    distance_mm = float(np.hypot(*apart)) + 1e-6
    return bool(distance_mm - first.radius_mm - second.radius_mm < 2 + 5 * abs(apart @ lean) / distance_mm)


def pair_input(
    shades: NDArray[np.float32], lean: NDArray[np.float64], first: Marked, second: Marked
) -> NDArray[np.float32]:
    """`shades` has the first three of the finder's channels, with shape (rows, columns, 3)."""
    apart = second.pixel - first.pixel + 1e-6
    distance = float(np.hypot(*apart))
    turn = np.array([apart, (-apart[1], apart[0])]).T / distance
    meeting = (distance + (first.radius_mm - second.radius_mm) * FINDER_PX_PER_MM) / 2
    corner = first.pixel + turn @ (meeting + _PAIR_X[0, 0], _PAIR_Y[0, 0])
    planes = np.empty((PAIR_CHANNELS, *PAIR_SHAPE), np.float32)
    planes[:3] = cv2.warpAffine(
        shades,
        np.column_stack([turn, corner]),
        PAIR_SHAPE[::-1],
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    ).transpose(2, 0, 1)
    for part, wink, middle in ((FIRST_WINK, first, -meeting), (SECOND_WINK, second, distance - meeting)):
        inside = wink.radius_mm * FINDER_PX_PER_MM - np.sqrt((_PAIR_X - middle) ** 2 + _PAIR_Y**2)
        planes[part] = (0.25 * inside + 0.5).clip(0, 1) * _COLOUR_CODES[wink.colour]
    planes[PAIR_LEAN_ALONG], planes[PAIR_LEAN_ACROSS] = lean @ turn
    return planes


def swapped(pairs: NDArray[np.float32]) -> NDArray[np.float32]:
    """The judge's inputs mirrored, so that the other wink is first. Shape (pairs, channels, rows, columns)."""
    mirrored = pairs[..., ::-1].copy()
    mirrored[:, FIRST_WINK], mirrored[:, SECOND_WINK] = pairs[:, SECOND_WINK, :, ::-1], pairs[:, FIRST_WINK, :, ::-1]
    mirrored[:, PAIR_LEAN_ALONG] *= -1
    return mirrored


# What that does to its outputs.
SWAPPED_OUTPUTS = [0, 2, 1, 3, 5, 4]
