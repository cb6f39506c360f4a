"""A belief from the mosaic alone: at the start, and when every wink has gone back to its corner."""

from dataclasses import replace

from winkeye.rules.equipment import Colour
from winkeye.rules.position import State
from winkeye.vision.inventory.accounting import account_for
from winkeye.vision.inventory.questions import SURE
from winkeye.vision.overview import overview_of
from winkeye.vision.pipeline import see_scene
from winkeye.vision.tracking.change import change_since
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.mosaic import Mosaic

# Of the four corners, a hand may rest on one or two.
_LEAST_CORNERS = 2
# Of the 20 that wait during a squidge-off, even careless heaps show this many.
_MOST_WAITING = 14


def first_sight(blank: Memory, mosaic: Mosaic) -> Memory:
    """Read as a photo is, except that with nothing in play, what can't be seen is taken to be in its corner."""
    if is_field_bare(blank, mosaic):
        return at_home(blank, mosaic)
    reading = account_for(see_scene(overview_of(mosaic.glance.frame, mosaic.glance.calibration)))
    return replace(blank, reading=reading, in_pot=mosaic.in_pot, picture=mosaic.picture.copy())


def at_home(memory: Memory, mosaic: Mosaic) -> Memory:
    waiting = [seen for seen in mosaic.winks if memory.is_in_corner(seen.mm)]
    return change_since(memory.cleared(), replace(mosaic, winks=waiting, hints=[])).after


def is_field_bare(memory: Memory, mosaic: Mosaic) -> bool:
    """Whether no wink shows in play, and winks of several colours wait in the corners."""
    plain = [seen for seen in mosaic.winks if seen.margin > SURE / 2]
    colours = {seen.colour for seen in plain if memory.is_in_corner(seen.mm)}
    return all(memory.is_in_corner(seen.mm) for seen in plain) and len(colours) >= _LEAST_CORNERS


def is_cleared(memory: Memory, mosaic: Mosaic) -> bool:
    """Whether the winks have all been put back in their corners, and aren't merely potted or off the mat."""
    out = [wink for wink in memory.position.winks if wink.state is not State.UNPLAYED]
    if not is_field_bare(memory, mosaic) or mosaic.in_pot is None:
        return False
    if len(mosaic.winks) + len(out) > len(memory.position.winks) + len(out) // 2:
        return True
    is_pot_empty = not any(glimpse.sure for glimpse in mosaic.in_pot.contents.glimpses)
    return is_pot_empty and len({wink.colour for wink in out if wink.in_play}) > len(Colour) / 2


def is_ready_to_start(memory: Memory, mosaic: Mosaic) -> bool:
    """Whether the mat is cleared, or shows no more than a squidge-off."""
    out = [seen.colour for seen in mosaic.winks if not memory.is_in_corner(seen.mm)]
    return is_cleared(memory, mosaic) or (len(out) == len(set(out)) and len(mosaic.winks) - len(out) >= _MOST_WAITING)
