"""A wink has left and not arrived. It is in the pot, under a pile, behind something, or off the mat."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from winkeye.readings.reading import Reading
from winkeye.rules.doubts import NONE_OF_THESE, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.position import Position, Squop, State, Wink
from winkeye.vision.inventory.missing import supposed
from winkeye.vision.inventory.questions import named
from winkeye.vision.tracking.pot_watch import PotNews


@dataclass(frozen=True)
class Vanished:
    winks: dict[str, Wink] = field(default_factory=dict)
    """As they most likely are."""
    doubts: tuple[Doubt, ...] = ()
    untraced: frozenset[str] = frozenset()
    """With no sign of where they went."""
    on_trust: frozenset[str] = frozenset()
    """Taken as potted, though the pot doesn't prove it."""


def account_for_vanished(gone: Iterable[Wink], before: Position, landed: Sequence[Wink], news: PotNews) -> Vanished:
    winks, doubts, untraced, on_trust, unclaimed = {}, [], set(), set(), set(news.gained)
    # One shot seldom pots two, so the pot explains the likeliest, and the rest are in doubt.
    for wink in sorted(gone, key=lambda w: (w.colour not in news.gained, not w.in_play, w.state is State.SQUOPPED)):
        if wink.colour in unclaimed and (wink.in_play or not landed):
            unclaimed.remove(wink.colour)
            winks[wink.id] = supposed(wink, State.POTTED)
            on_trust |= set() if wink.colour in news.proven else {wink.id}
        elif wink.state is State.UNPLAYED and before.count(wink.colour, State.UNPLAYED) > 1:
            # Players stack and fiddle with the winks in their corners.
            winks[wink.id] = supposed(wink, State.UNPLAYED)
            untraced.add(wink.id)
        else:
            carrier = _carrier(wink, before, landed)
            doubts.append(
                _whereabouts_doubt(wink, carrier, is_potted=wink.colour not in news.ruled_out and not carrier)
            )
            winks[wink.id] = doubts[-1].choices[0].answers[0].winks[0]
            untraced |= set() if carrier else {wink.id}
    return Vanished(winks, tuple(doubts), frozenset(untraced), frozenset(on_trust))


def uncovered(before: Position, moved: Collection[str]) -> list[Wink]:
    """Winks that were only supposed to be under others, which have now all moved."""
    buried = [wink for wink in before.winks if wink.state is State.SQUOPPED and wink.mm is None]
    return [wink for wink in buried if all(s.over in moved for s in before.squops if s.under == wink.id)]


def taken_as_potted(reading: Reading, wink_ids: frozenset[str]) -> Reading:
    """With the pot as the best guess for some winks that left no trace."""
    position, doubts = reading.position, [doubt for doubt in reading.doubts if not wink_ids.issuperset(doubt.winks)]
    for wink_id in sorted(wink_ids):
        doubts.append(_whereabouts_doubt(position.wink(wink_id), None, is_potted=True))
        position = doubts[-1].choices[0].answers[0].applied_to(position)
    return Reading(position, tuple(doubts))


def taken_home(reading: Reading, wink_ids: frozenset[str]) -> Reading:
    """With some winks that left no trace put somewhere in their corners."""
    winks = (supposed(w, State.UNPLAYED) if w.id in wink_ids else w for w in reading.position.winks)
    return reading.updated(Position.of(winks, reading.position.squops), moved=wink_ids)


def faint_landing_doubt(wink: Wink, position: Position) -> Doubt:
    """For a wink that is taken to be where it can hardly be made out, as on one of its own colour."""
    squops = tuple(squop for squop in position.squops if wink.id in (squop.over, squop.under))
    answers = (
        Answer("Where it is marked", (wink,), squops, likelihood=0.8),
        Answer("In the pot", (supposed(wink, State.POTTED),), likelihood=0.1),
        Answer("Off the mat", (supposed(wink, State.UNSEEN),), likelihood=0.1),
        NONE_OF_THESE,
    )
    return Doubt(
        DoubtKind.HIDDEN,
        (wink.id,),
        f"A {named(wink)} has moved and can hardly be seen. Where is it?",
        (Choice(answers),),
    )


def _carrier(wink: Wink, before: Position, landed: Sequence[Wink]) -> Wink | None:
    """A wink that was over this one, has moved too, and is large enough to hide it."""
    over = {squop.over for squop in before.squops if squop.under == wink.id} if wink.mm else set()
    larger = [other for other in landed if other.in_play and other.size.radius_mm >= wink.size.radius_mm]
    return next((other for other in larger if other.id in over), None)


def _whereabouts_doubt(wink: Wink, under: Wink | None, is_potted: bool) -> Doubt:
    answers = [
        Answer("In the pot", (supposed(wink, State.POTTED),), likelihood=0.8 if is_potted else 0.3),
        Answer("Off the mat", (supposed(wink, State.UNSEEN),), likelihood=0.1 if is_potted or under else 0.6),
        Answer("Free, but hidden", (supposed(wink, State.FREE),), likelihood=0.0 if under else 0.1),
    ]
    if under:
        buried, squop = supposed(wink, State.SQUOPPED), Squop(under.id, wink.id)
        answers.append(Answer(f"Under {named(under)}", (buried,), (squop,), likelihood=0.6))
    answers.sort(key=lambda answer: -answer.likelihood)
    message = f"A {named(wink)} has moved and can't be seen. Where is it?"
    return Doubt(DoubtKind.HIDDEN, (wink.id,), message, (Choice((*answers, NONE_OF_THESE)),))
