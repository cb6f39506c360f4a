"""Doubts outlast shots. Their answers state facts, so those about winks that have since moved must go."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from winkeye.readings.doubts import Answer, Choice, Doubt
from winkeye.rules.position import Position, State, Wink
from winkeye.vision.inventory.questions import named
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.tracking.layering import CONTACT_DOUBTS

STRAY = "extra_disc"

_LABELS = {
    State.POTTED: "In the pot",
    State.FREE: "Free, on the mat",
    State.SQUOPPED: "Under another wink",
    State.UNPLAYED: "In its corner",
    State.UNSEEN: "Somewhere else",
}


def still_open(doubts: Sequence[Doubt], touched: set[str], position: Position, has_strays: bool) -> Iterator[Doubt]:
    """All but those about contacts, which `layered` keeps."""
    for doubt in doubts:
        named_in_answers = {end for answer in doubt.answers for s in answer.squops for end in (s.over, s.under)}
        if doubt.kind in CONTACT_DOUBTS or not doubt.winks:
            continue
        if doubt.kind == STRAY:
            yield from [doubt] if (has_strays if doubt.choices else touched.isdisjoint(doubt.winks)) else []
        elif doubt.kind == "pot" and touched:
            # Its answers are numbers of winks in the pot, which the next pot would make wrong.
            yield from _one_by_one(doubt, touched, position)
        elif touched.isdisjoint(doubt.winks):
            yield from [doubt] if touched.isdisjoint(named_in_answers) else _one_by_one(doubt, touched, position)


def stray_doubt(stray: Sighting, position: Position, as_unpotted: Wink | None) -> Doubt:
    """A potted wink stays potted, so one that seems to be out again is asked about."""
    alike = tuple(wink.id for wink in position.winks_of(stray.colour) if wink.size is stray.size)
    if as_unpotted is None:
        message = f"There is one more {named(stray)} disc on the mat than a set has. It was left out. Take it away."
        return Doubt(STRAY, alike, message, (Choice((Answer("It is no wink of this game", likelihood=1.0),)),))
    answers = (
        Answer("It goes back in, or is no wink", likelihood=0.7),
        Answer("It wasn't potted, and is in play", (as_unpotted,), likelihood=0.3),
    )
    message = f"There is one more {named(stray)} disc on the mat than there should be. Is it one counted as potted?"
    return Doubt(STRAY, alike, message, (Choice(answers),))


def _one_by_one(doubt: Doubt, touched: set[str], position: Position) -> Iterator[Doubt]:
    for wink in (position.wink(wink_id) for wink_id in doubt.winks if wink_id not in touched):
        now = tuple(squop for squop in position.squops if squop.under == wink.id)
        answers = {wink.state: Answer(_LABELS[wink.state], (wink,), now, likelihood=0.7)}
        for answer in doubt.answers:
            squops = tuple(squop for squop in answer.squops if squop.under == wink.id)
            for stated in (each for each in answer.winks if each.id == wink.id):
                if touched.isdisjoint(squop.over for squop in squops):
                    other = replace(answer, label=_LABELS[stated.state], winks=(stated,), squops=squops)
                    answers.setdefault(stated.state, replace(other, likelihood=min(answer.likelihood, 0.3)))
        if len(answers) > 1:
            message = f"A {named(wink)} can't be seen. Where is it?"
            yield Doubt("hidden", (wink.id,), message, (Choice(tuple(answers.values())),))
