"""Keeps true the doubts that list their answers in full, such as a camera's or another program's."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from winkeye.rules.doubts import CONTACT_KINDS, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.movement import LEAST_MOVE_MM, distance_mm
from winkeye.rules.position import Position, Wink

_OVERTAKEN = "Other winks have moved since these were in doubt. Check that they are as they are drawn."


@dataclass(frozen=True)
class News:
    """How a position came to be. Winks are given by id."""

    after: Position
    moved: frozenset[str] = frozenset()
    """By a shot, so that nothing that was supposed of them, or of what lay under them, still holds."""
    placed: frozenset[str] = frozenset()
    """A person has said where they are."""
    called: frozenset[frozenset[str]] = frozenset()
    """Pairs of which a person has said whether one is on the other."""

    @cached_property
    def known(self) -> frozenset[str]:
        return self.moved | self.placed


def narrowed(doubts: Iterable[Doubt], news: News) -> tuple[Doubt, ...]:
    """Those that are still open, in the same order."""
    return tuple(each for doubt in doubts for each in _still_open(doubt, news))


def _still_open(doubt: Doubt, news: News) -> list[Doubt]:
    """An answer states facts, so one that speaks of a wink which has been placed since can't be given any more."""
    if not doubt.winks:
        return [] if news.moved else [doubt]
    winks = tuple(wink for wink in doubt.winks if wink not in news.known)
    if doubt.kind in CONTACT_KINDS and len(doubt.winks) == 2:
        lie = news.moved.isdisjoint(doubt.winks) and all(w.in_play for w in news.after.winks if w.id in doubt.winks)
        return [doubt] if lie and frozenset(doubt.winks) not in news.called else []
    if not doubt.choices:
        return [replace(doubt, winks=winks)] if winks else []
    whole = [choice for choice in doubt.choices if not _is_overtaken(choice, doubt, news)]
    spoilt = (answer for choice in doubt.choices if choice not in whole for answer in choice.all_answers)
    loose = tuple(dict.fromkeys(wink.id for answer in spoilt for wink in answer.winks if wink.id not in news.known))
    choices = tuple(replace(each, answers=tuple(_nudged(a, news.after) for a in each.answers)) for each in whole)
    kept = replace(doubt, winks=winks or doubt.winks, choices=choices)
    return [kept] * bool(choices) + [Doubt(doubt.kind, loose, _OVERTAKEN)] * bool(loose)


def _is_overtaken(choice: Choice, doubt: Doubt, news: News) -> bool:
    answers = list(choice.all_answers)
    squops = ((squop.over, squop.under) for answer in answers for squop in answer.squops)
    spoken_of = {wink.id for answer in answers for wink in answer.winks}.union(*squops)
    if doubt.kind == DoubtKind.POT:
        # Its labels count the whole colour.
        colours = {wink.colour for answer in answers for wink in answer.winks}
        spoken_of |= {wink.id for wink in news.after.winks if wink.colour in colours and not wink.in_play}
    return not news.known.isdisjoint(spoken_of) or any(pair <= spoken_of for pair in news.called)


def _nudged(answer: Answer, position: Position) -> Answer:
    """So that the answer doesn't put back a wink whose drawing has been tidied."""
    ids = {wink.id for wink in answer.winks}
    drawn = [wink for wink in position.winks if wink.id in ids]

    def tidied(wink: Wink) -> Wink:
        near = (each for each in drawn if (mm := distance_mm(wink, each)) is not None and mm < LEAST_MOVE_MM)
        return next((replace(wink, mm=each.mm, pixel=each.pixel) for each in near), wink)

    return replace(answer, winks=tuple(map(tidied, answer.winks)))
