"""The steps of a rehearsal: what the scorer is asked to do, what was read, and the likely cause of a failure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from winkeye.recorder.live.stills import Still
from winkeye.recorder.watching.outputs import Check
from winkeye.recorder.watching.verdict import LEAST_FELT_LEVEL, LEAST_PX_PER_MM, MOST_BLUR_MM
from winkeye.rules.equipment import Colour
from winkeye.rules.position import Position, State, Wink

# About a hand.
LEAST_COVERED_SHARE = 0.005


class Drill(StrEnum):
    BRING_IN = "bring_in"
    SQUOP = "squop"
    POT = "pot"
    LEAN = "lean"


class Cause(StrEnum):
    LIGHT = "light"
    GLARE = "glare"
    FOCUS = "focus"
    HEIGHT = "height"
    POT_COLOUR = "pot_colour"
    COVERED = "covered"
    NO_MAT = "no_mat"
    NOT_DONE = "not_done"


INSTRUCTIONS = {
    Drill.BRING_IN: "Bring in a wink of each colour.",
    Drill.SQUOP: "Put one wink partly on top of another.",
    Drill.POT: "Put a wink in the pot. If one has the pot's colour, use that.",
    Drill.LEAN: "Lean over the mat, or hold an arm over it, and stay there.",
}
REMEDIES = {
    Cause.LIGHT: "The mat is too dark. Add a lamp, or raise the camera's exposure.",
    Cause.GLARE: "Part of the mat is burnt out. Shade it from the sun or the lamp, or lower the camera's exposure.",
    Cause.FOCUS: "The picture is out of focus. Clean the lens, focus on the pot, and then turn autofocus off.",
    Cause.HEIGHT: "The camera is too high. Lower it until the mat fills the picture, or use a 4K camera.",
    Cause.POT_COLOUR: "The pot has a wink's colour, which hides that colour in it. Use a black, white or grey pot.",
    Cause.COVERED: "Something covers part of the mat. Stand clear, and take away anything that lies on it.",
    Cause.NO_MAT: "No mat with a pot and winks on it was found. Get all four corners in view, or mark them.",
    Cause.NOT_DONE: "The picture looks good, so check the mat and try again. If it still fails, save a report.",
}
_CAUSES_OF_CHECKS = {"light": Cause.LIGHT, "glare": Cause.GLARE, "focus": Cause.FOCUS, "resolution": Cause.HEIGHT}


@dataclass(frozen=True)
class Outcome:
    read: str
    cause: Cause | None
    """None if the step passed."""


def outcome_of(drill: Drill, still: Still, checks: Sequence[Check]) -> Outcome:
    """A step that is read rightly from too poor a picture fails too, since a whole game wouldn't be."""
    if drill is Drill.LEAN and still.covered_share >= LEAST_COVERED_SHARE:
        return Outcome(f"Someone covers {max(1, round(100 * still.covered_share))}% of the mat.", None)
    read = "Nobody is seen over the mat." if drill is Drill.LEAN and still.position else describe(still.position)
    if fault := next(_faults(still, checks), None):
        return Outcome(read, fault)
    if still.position is None:
        return Outcome(read, Cause.NO_MAT)
    if _is_done(drill, still.position):
        return Outcome(read, None)
    if still.covered_share >= LEAST_COVERED_SHARE:
        return Outcome(read, Cause.COVERED)
    return Outcome(read, Cause.POT_COLOUR if drill is Drill.POT and still.pot_colour else Cause.NOT_DONE)


def describe(position: Position | None) -> str:
    """Only what shows. Nothing that is supposed about the rest would test the camera."""
    if position is None:
        return "Nothing could be read."
    lines = {
        "In play": _counted([wink for wink in position.winks if wink.seen and wink.in_play]),
        "Squops": [f"{over.colour} on {under.colour}" for over, under in _squops(position)],
        "In the pot": _counted(_potted(position)),
    }
    return " ".join(f"{name}: {', '.join(items) or 'none'}." for name, items in lines.items())


def _faults(still: Still, checks: Sequence[Check]) -> Iterator[Cause]:
    """Darkness comes first, since it spoils the other measures. A camera that sees no mat gives no checks."""
    if still.felt_level < LEAST_FELT_LEVEL:
        yield Cause.LIGHT
    if still.px_per_mm < LEAST_PX_PER_MM:
        yield Cause.HEIGHT
    if still.blur_mm > MOST_BLUR_MM:
        yield Cause.FOCUS
    yield from (_CAUSES_OF_CHECKS[each.name] for each in checks if not each.ok and each.name in _CAUSES_OF_CHECKS)


def _is_done(drill: Drill, position: Position) -> bool:
    match drill:
        case Drill.BRING_IN:
            return all(any(wink.seen and wink.in_play for wink in position.winks_of(colour)) for colour in Colour)
        case Drill.SQUOP:
            return bool(_squops(position))
        case Drill.POT:
            return bool(_potted(position))
    return False


def _squops(position: Position) -> list[tuple[Wink, Wink]]:
    pairs = ((position.wink(squop.over), position.wink(squop.under)) for squop in position.squops)
    return [(over, under) for over, under in pairs if over.seen and under.seen]


def _potted(position: Position) -> list[Wink]:
    return [wink for wink in position.winks if wink.seen and wink.state is State.POTTED]


def _counted(winks: Sequence[Wink]) -> list[str]:
    colours = [wink.colour for wink in winks]
    return [f"{colours.count(colour)} {colour}" for colour in Colour if colour in colours]
