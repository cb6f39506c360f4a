"""The question about two winks that may overlap, in words that a player can act on."""

from winkeye.rules.doubts import NONE_OF_THESE, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.position import Squop, Wink

# With a smaller chance than this that they are apart, only their order is asked.
_MAY_BE_APART = 0.03
_PLAIN_ERRORS = 4


def named(wink: Wink) -> str:
    return f"{wink.size} {wink.colour}"


def contact_doubt(
    over: Wink, under: Wink, chances: tuple[float, float, float], measure_mm: tuple[float, float]
) -> tuple[Doubt, list[int]]:
    """`chances` are that `over` is on top, that `under` is, and that they are apart, and `measure_mm` is their overlap
    with its error. Also gives the place in `chances` of each answer, the likeliest first."""
    (overlap_mm, error_mm), (upper, lower) = measure_mm, _told_apart(over, under)
    measured = max(overlap_mm, 0.0)
    answers = [
        Answer(f"{upper} is on top".capitalize(), squops=(Squop(over.id, under.id, measured),), likelihood=chances[0]),
        Answer(f"{lower} is on top".capitalize(), squops=(Squop(under.id, over.id, measured),), likelihood=chances[1]),
        Answer("They are apart", apart=((over.id, under.id),), likelihood=chances[2]),
    ]
    order = sorted(range(len(answers)), key=lambda index: -chances[index])
    choices = (Choice((*(answers[index] for index in order), NONE_OF_THESE)),)
    if chances[2] < _MAY_BE_APART:
        return Doubt(DoubtKind.ORDER, (over.id, under.id), f"Which is on top, {upper} or {lower}?", choices), order
    measure = f" {'They overlap by' if overlap_mm > 0 else 'The gap is'} {abs(overlap_mm):.1f} ± {error_mm:.1f} mm."
    # A measure that is at odds with the best guess, or that isn't what is in doubt, would only confuse.
    is_telling = (overlap_mm > 0) == (chances[2] < 0.5) and abs(overlap_mm) < _PLAIN_ERRORS * error_mm
    message = f"Is {upper} on {lower}?{measure * is_telling}"
    return Doubt(DoubtKind.CLOSE_CALL, (over.id, under.id), message, choices), order


def _told_apart(one: Wink, other: Wink) -> tuple[str, str]:
    if named(one) != named(other):
        return named(one), named(other)
    if not (one.pixel and other.pixel):
        return f"the {one.colour} that shows", f"the other {other.colour}"
    across, down = one.pixel[0] - other.pixel[0], one.pixel[1] - other.pixel[1]
    sides, step = (("left", "right"), across) if abs(across) > abs(down) else (("upper", "lower"), down)
    first, second = sides if step < 0 else sides[::-1]
    return f"the {first} {one.colour} in the photo", f"the {second} {other.colour} in the photo"
