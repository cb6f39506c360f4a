"""The doubts about winks that were seen, in words that a player can act on."""

from dataclasses import replace

from scipy.special import expit

from winkeye.rules.doubts import NONE_OF_THESE, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.position import Position, Squop, State, Wink
from winkeye.vision.piles.sightings import Contact, Sighting

# Beyond these log odds, nothing is asked.
SURE = 4.5
# Corners are where the lens and the mat's cut edges are least well known.
_BASELINE_ERROR_MM = 2.5


def named(wink: Wink | Sighting) -> str:
    return f"{wink.size} {wink.colour}"


def contact_doubt(contact: Contact, over: Wink, under: Wink) -> Doubt | None:
    overlap_mm, error_mm = contact.overlap_mm, contact.error_mm
    close, unordered = abs(contact.touch_margin) < SURE, contact.order_margin < SURE
    if not close and not (contact.touches and unordered):
        return None
    touching = float(expit(contact.touch_margin))
    as_seen = float(expit(max(contact.order_margin, 0))) if unordered else 1.0
    upper, lower = _told_apart(over, under)
    measured = max(overlap_mm, 0.0)
    answers = [
        Answer(
            f"{upper} is on top".capitalize(),
            squops=(Squop(over.id, under.id, measured),),
            likelihood=touching * as_seen,
        )
    ]
    if unordered:
        other_way = (Squop(under.id, over.id, measured),)
        answers.append(Answer(f"{lower} is on top".capitalize(), squops=other_way, likelihood=touching * (1 - as_seen)))
    if not close:
        return Doubt(
            DoubtKind.ORDER,
            (over.id, under.id),
            f"Which is on top, {upper} or {lower}?",
            (Choice((*answers, NONE_OF_THESE)),),
        )
    apart = Answer("They are apart", apart=((over.id, under.id),), likelihood=1 - touching)
    answers.insert(len(answers) if contact.touches else 0, apart)
    answers += [] if unordered else [NONE_OF_THESE]
    question = f"Do {upper} and {lower} overlap?" if unordered else f"Is {upper} on {lower}?"
    measure = "They overlap by" if overlap_mm > 0 else "The gap is"
    message = f"{question} {measure} {abs(overlap_mm):.1f} ± {error_mm:.1f} mm."
    return Doubt(DoubtKind.CLOSE_CALL, (over.id, under.id), message, (Choice(tuple(answers)),))


def _told_apart(one: Wink, other: Wink) -> tuple[str, str]:
    if named(one) != named(other):
        return named(one), named(other)
    assert one.pixel and other.pixel
    across, down = one.pixel[0] - other.pixel[0], one.pixel[1] - other.pixel[1]
    sides, step = (("left", "right"), across) if abs(across) > abs(down) else (("upper", "lower"), down)
    first, second = sides if step < 0 else sides[::-1]
    return f"the {first} {one.colour} in the photo", f"the {second} {other.colour} in the photo"


def baseline_doubt(wink: Wink, behind_mm: float, error_mm: float) -> Doubt | None:
    if abs(behind_mm) > max(error_mm, _BASELINE_ERROR_MM):
        return None
    answers = (
        Answer("Not played yet", (replace(wink, state=State.UNPLAYED),)),
        Answer("In play", (replace(wink, state=State.FREE),)),
    )
    message = f"Has {named(wink)} been played? It lies by a baseline."
    return Doubt(DoubtKind.BASELINE, (wink.id,), message, (Choice(answers[:: 1 if behind_mm > 0 else -1]),))


def extra_doubt(extra: Sighting, kept: list[Wink]) -> Doubt:
    """Any of the discs could be the stranger, so that colour's count is open until a person has looked."""
    message = (
        f"There are more {named(extra)} discs on the mat than a set has. One was left out. "
        "Take away the one that is no wink, or check that the right ones are counted."
    )
    return Doubt(DoubtKind.EXTRA_DISC, tuple(wink.id for wink in kept), message)


def colour_doubt(position: Position, wink_id: str, missing: Wink, margin: float) -> Doubt:
    """If it has the other colour, it changes places with a wink of that colour that wasn't found."""
    wink = position.wink(wink_id)
    swapped = (
        replace(missing, state=wink.state, seen=True, mm=wink.mm, pixel=wink.pixel),
        replace(wink, state=State.UNSEEN, seen=False, mm=None, pixel=None),
    )
    squops = [replace(squop, over=missing.id) for squop in position.squops if squop.over == wink_id]
    squops += [replace(squop, under=missing.id) for squop in position.squops if squop.under == wink_id]
    answers = (
        Answer(wink.colour.capitalize(), (wink,), likelihood=float(expit(max(margin, 0)))),
        Answer(missing.colour.capitalize(), swapped, tuple(squops), likelihood=float(expit(-max(margin, 0)))),
        NONE_OF_THESE,
    )
    message = f"Is this {wink.size} wink {wink.colour} or {missing.colour}?"
    return Doubt(DoubtKind.COLOUR, (wink_id, missing.id), message, (Choice(answers),))
