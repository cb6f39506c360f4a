"""Which discs are no winks: squidgers, counters of other colours, and discs that only patch over a pen or a shadow."""

from typing import cast

import numpy as np

from winkeye.calibration.light import Mask
from winkeye.calibration.palette import hue_gap, hues
from winkeye.rules.equipment import Colour
from winkeye.vision.piles.discs import CENTRE, RADIUS, SHADE, DiscKind
from winkeye.vision.piles.search import Search

# A sliver whose shade is further than this from every colour, in squared spreads, is something else. A whole face
# may be further.
_STRANGE_SHADE = 8.0
_WHOLE_FACE_MM2 = 150.0


def plain_winks(search: Search) -> Mask:
    discs, misfits, patch = search.discs, search.guess.misfits, search.patch
    strangeness = search.fitter.look.palette.distances(discs.values[:, SHADE]).min(axis=0)
    off_colour = strangeness > _STRANGE_SHADE * (1 + 1.5 * (discs.showing[0] > _WHOLE_FACE_MM2))
    felt = patch.usable & ~patch.coloured
    faces = (patch.window.distance_mm(values[CENTRE]) < values[RADIUS] - 1 for values in discs.values)
    on_felt = np.array([(face & felt).sum() / (face.sum() + 1) for face in faces])
    shapeless = (on_felt > 0.2) | (on_felt > 0.08) & (misfits > 1.5) | (misfits > 3)
    return cast(Mask, (discs.kinds != DiscKind.SQUIDGER) & (search.guess.rows < len(Colour)) & ~off_colour & ~shapeless)


def washed_out(search: Search) -> Mask:
    """Discs that aren't plainly winks, but have a wink's size and hue, as one does that reflects a lamp."""
    discs, rows = search.discs, search.guess.rows
    if not len(discs):
        return np.zeros(0, bool)
    same_hue = hue_gap(hues(discs.values[:, SHADE]), hues(search.fitter.look.palette.shades[rows])) < 30
    bright = discs.values[:, SHADE][:, 0] > 0.7 * search.fitter.look.palette.shades[rows, 0]
    could_be = (discs.kinds != DiscKind.SQUIDGER) & (rows < len(Colour)) & (discs.showing[0] > _WHOLE_FACE_MM2 / 4)
    return cast(Mask, could_be & same_hue & bright & ~plain_winks(search))
