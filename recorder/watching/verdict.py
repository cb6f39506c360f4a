"""The verdict on a table's set-up, and what to change."""

from winkeye.recorder.watching.outputs import Check
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.position import Position, State
from winkeye.vision.tracking.quality import Quality

# A 1080p camera that the mat nearly fills. With less, a sliver of a covered wink is under a pixel wide.
LEAST_PX_PER_MM = 0.75
# A sharp 1080p picture has about half as much. With more, the overlap of two winks can't be measured.
MOST_BLUR_MM = 1.8
# Out of 255. On darker felt, noise hides the difference between dark blue and dark green.
LEAST_FELT_LEVEL = 70.0
# About a hand's breadth each way.
MOST_BURNT_SHARE = 0.005


def checks(quality: Quality, position: Position) -> tuple[Check, ...]:
    # Covered and potted winks are known from how they got there.
    unseen = sum(wink.mm is None and wink.state in (State.UNSEEN, State.UNPLAYED) for wink in position.winks)
    scale = f"{quality.px_per_mm:.1f} pixels per millimetre"
    return (
        _check(
            "resolution",
            quality.px_per_mm >= LEAST_PX_PER_MM,
            f"{scale} is enough.",
            f"{scale} is too few. Lower the camera until the mat fills the picture, or use a 4K camera.",
        ),
        _check(
            "focus",
            quality.blur_mm is None or quality.blur_mm <= MOST_BLUR_MM,
            "The winks are sharp.",
            "The winks are blurred. Clean the lens, focus on the pot, and then turn autofocus off.",
        ),
        _check(
            "light",
            quality.felt_level >= LEAST_FELT_LEVEL,
            "The mat is well lit.",
            "Part of the mat is too dark. Add a lamp, or raise the camera's exposure.",
        ),
        _check(
            "glare",
            quality.burnt_share <= MOST_BURNT_SHARE,
            "There is no glare.",
            "Part of the mat is burnt out. Shade it from the sun or the lamp, or lower the camera's exposure.",
        ),
        _check(
            "colours",
            not _has_strange_shades(quality),
            "The colours are a set's.",
            "The winks have shades that no set has. Check the camera's white balance, and that its picture doesn't "
            "have red and blue exchanged.",
        ),
        _check(
            "winks",
            not unseen,
            "All 24 winks are accounted for.",
            f"{unseen} of the 24 winks can't be seen. "
            + (
                "Spread out any heaps, and clear the mat." if quality.shows_corners else "Get all four corners in view."
            ),
        ),
    )


def _has_strange_shades(quality: Quality) -> bool:
    """Two colours are being read as one, or a colour isn't being read while the other three all show."""
    fewest, *others = sorted(quality.discs[colour] for colour in Colour)
    return others[-1] > WINKS_PER_COLOUR + 1 or (not fewest and others[0] >= WINKS_PER_COLOUR and quality.shows_corners)


def _check(name: str, ok: bool, praise: str, remedy: str) -> Check:
    return Check(name, ok, praise if ok else remedy)
