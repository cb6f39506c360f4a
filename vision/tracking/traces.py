"""What the mosaic shows of each wink at the place where it is believed to lie."""

import math
from enum import Enum, auto

import numpy as np

from winkeye.calibration.light import Mask
from winkeye.rules.movement import LEAST_MOVE_MM
from winkeye.rules.position import State, Wink
from winkeye.vision.model.channels import Surface
from winkeye.vision.piles.discs import row_of
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.mosaic import NEVER_SEEN, Mosaic

# A wink's place and its edge are each known to about half of this.
_EDGE_MM = 1.3
# Shares of a wink's face.
_BARE_SHARE, _NEVER_THERE_SHARE, _OWN_COLOUR_SHARE, _LOWER_SHARE = 0.12, 0.6, 0.1, 0.35


class Trace(Enum):
    THERE = auto()
    COVERED = auto()
    """By other winks, a squidger or the pot, so that it may be there and may not."""
    HIDDEN = auto()
    """Its place has changed, and hasn't been clear since."""
    GONE = auto()
    UNPLACED = auto()
    POTTED = auto()


def trace_of(wink: Wink, memory: Memory, mosaic: Mosaic, was_stirred: bool) -> Trace:
    if wink.state is State.POTTED:
        return Trace.POTTED
    if wink.mm is None or wink.state is State.UNSEEN:
        return Trace.UNPLACED
    centre_mm, radius_mm = memory.apparent_mm(wink), wink.size.radius_mm
    if mosaic.is_stale(centre_mm, radius_mm):
        return Trace.HIDDEN
    near = [seen for seen in mosaic.winks if math.dist(seen.apparent_mm, centre_mm) < radius_mm + seen.size.radius_mm]
    if any(is_at(wink, seen, memory) for seen in near):
        return Trace.THERE

    part, window = mosaic.fine.around(centre_mm, radius_mm)
    face, surfaces = window.distance_mm(centre_mm) < radius_mm - _EDGE_MM, mosaic.surfaces[part]
    lower = [memory.position.wink(under) for under in memory.position.follow_through(wink.id)]
    # On a wink of its own colour it may be there, and not be made out.
    beneath = [
        seen for seen in near if any(is_at(other, seen, memory) for other in lower if other.colour is not wink.colour)
    ]

    def share(mask: Mask) -> float:
        return int((face & mask).sum()) / max(int(face.sum()), 1)

    def footprint(winks: list[Sighting], margin_mm: float) -> Mask:
        reaches = [window.distance_mm(seen.apparent_mm) < seen.size.radius_mm + margin_mm for seen in winks]
        return np.asarray(np.any([np.zeros_like(face), *reaches], axis=0))

    if share(surfaces == NEVER_SEEN) > _BARE_SHARE:
        return Trace.HIDDEN
    if share(surfaces == Surface.FELT) > (_BARE_SHARE if was_stirred else _NEVER_THERE_SHARE):
        return Trace.GONE
    if share((surfaces == Surface.WINK + row_of(wink.colour)) & ~footprint(near, _EDGE_MM)) > _OWN_COLOUR_SHARE:
        return Trace.THERE
    above = footprint([seen for seen in near if seen not in beneath], 0) | (surfaces >= Surface.OTHER_DISC)
    return Trace.GONE if was_stirred and share(footprint(beneath, 0) & ~above) > _LOWER_SHARE else Trace.COVERED


def is_at(wink: Wink, seen: Sighting, memory: Memory) -> bool:
    """Whether a sighting is of this wink's sort, and where it is believed to be."""
    is_alike = (wink.colour, wink.size) == (seen.colour, seen.size)
    return is_alike and wink.mm is not None and math.dist(memory.on_mat_mm(wink.mm), seen.mm) < LEAST_MOVE_MM
