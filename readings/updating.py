"""Keeps open doubts true. Their answers state facts, so what a later answer, edit or shot has settled must go."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from winkeye.readings.labels import about_colours, relabelled
from winkeye.rules.doubts import CONTACT_KINDS, COUNT_KINDS, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import Point
from winkeye.rules.position import Position, Squop, State, Wink


@dataclass(frozen=True)
class News:
    """How one position became the next. Winks are given by id."""

    before: Position
    after: Position
    moved: frozenset[str] = frozenset()
    """By a shot, so that nothing that was supposed of them, or of what lay under them, still holds."""
    placed: frozenset[str] = frozenset()
    """A person has said where they are."""
    identified: frozenset[str] = frozenset()
    """A person has said which of them a disc is, but not whether it is played or squopped."""
    called: frozenset[frozenset[str]] = frozenset()
    """Pairs of which a person has said whether one is on the other."""

    @cached_property
    def known(self) -> frozenset[str]:
        return self.moved | self.placed | self.identified

    @cached_property
    def discs(self) -> dict[Point, Wink]:
        """For each place where a disc lay, that disc as it is now. It may have been nudged, or have another colour."""
        now = {wink.id: wink for wink in self.after.winks if wink.mm}
        discs = {wink.mm: now[wink.id] for wink in self.before.winks if wink.mm and wink.id in now}
        return discs | {wink.mm: wink for wink in now.values() if wink.mm and wink.id in self.identified}


def updated_doubts(doubts: Iterable[Doubt], news: News) -> tuple[Doubt, ...]:
    """Those that are still open, in the same order. The first answer of each choice is still the present guess."""
    for was in news.before.winks if news.identified else ():
        if was.mm and (now := news.discs.get(was.mm, was)).id != was.id:
            doubts = [_recoloured(doubt, was, now) for doubt in doubts]
    return tuple(filter(None, (_still_open(doubt, news) for doubt in doubts)))


def _still_open(doubt: Doubt, news: News) -> Doubt | None:
    if not doubt.winks:
        return None if news.moved else doubt
    if doubt.kind == DoubtKind.COLOUR and doubt.choices:
        return _colour_still_open(doubt, news)
    if doubt.kind in CONTACT_KINDS and frozenset(doubt.winks) in news.called:
        return None
    known = news.moved | news.placed if doubt.kind == DoubtKind.BASELINE else news.known
    winks = tuple(wink for wink in doubt.winks if wink not in known)
    if not doubt.choices:
        return replace(doubt, winks=winks) if winks else None
    choices = tuple(filter(None, (_narrowed(choice, doubt.kind, known, news) for choice in doubt.choices)))
    if not choices:
        return None
    if doubt.kind not in COUNT_KINDS:
        return replace(doubt, choices=choices)
    message = doubt.message if len(choices) == len(doubt.choices) else about_colours(doubt.message, choices)
    return Doubt(doubt.kind, winks or doubt.winks, message, choices)


def _narrowed(choice: Choice, kind: str, known: frozenset[str], news: News) -> Choice | None:
    """Winks of one colour stand in for each other, so news of one takes it out of each answer, and rules none out."""
    offered = [answer for answer in choice.answers if not answer.none]
    way_out = [answer for answer in choice.answers if answer.none]
    left = [_what_is_left(answer, known, news) for answer in offered]
    answers = [relabelled(kind, choice, was, now, news.after) for was, now in zip(offered, left, strict=True)]
    answers = [_narrowing_what_follows(_following_discs(answer, news), known, news) for answer in answers]
    if left == offered:
        return replace(choice, answers=(*answers, *way_out))

    outcomes: dict[object, Answer] = {}
    for answer in answers:
        alike = outcomes.get(facts := _facts(answer.applied_to(news.after)))
        outcomes[facts] = replace(alike, likelihood=alike.likelihood + answer.likelihood) if alike else answer
    as_drawn = outcomes.pop(_facts(news.after), None)
    if not outcomes and not (as_drawn and as_drawn.winks and (way_out or kind == DoubtKind.OUT_OF_VIEW)):
        return None
    return replace(choice, answers=(as_drawn or Answer("As it is drawn"), *outcomes.values(), *way_out))


def _narrowing_what_follows(answer: Answer, known: frozenset[str], news: News) -> Answer:
    once_given = replace(news, after=answer.applied_to(news.after))
    then = (_narrowed(choice, DoubtKind.HIDDEN, known, once_given) for choice in answer.then)
    return replace(answer, then=tuple(filter(None, then)))


def _what_is_left(answer: Answer, known: frozenset[str], news: News) -> Answer:
    """Without what is now known. Had a wink lain under one that a shot moved, it would have been seen."""
    supposed = answer.unplaced
    dropped = {wink.id for wink in answer.winks} & known
    dropped |= {squop.under for squop in answer.squops if squop.under in supposed and squop.over in news.moved}
    gone = dropped | news.moved | {wink.id for wink in news.after.winks if wink.id in known and not wink.in_play}

    def is_open(*pair: str) -> bool:
        return gone.isdisjoint(pair) and (pair[1] in supposed or frozenset(pair) not in news.called)

    squops = tuple(squop for squop in answer.squops if is_open(squop.over, squop.under))
    bared = supposed & {squop.under for squop in answer.squops} - {squop.under for squop in squops}
    winks = (replace(wink, state=State.FREE) if wink.id in bared else wink for wink in answer.winks)
    return replace(
        answer,
        winks=tuple(wink for wink in winks if wink.id not in dropped),
        squops=squops,
        apart=tuple(pair for pair in answer.apart if is_open(*pair)),
    )


def _following_discs(answer: Answer, news: News) -> Answer:
    """So that the answer doesn't put a nudged wink back."""
    discs = ((wink, news.discs.get(wink.mm, wink) if wink.mm else wink) for wink in answer.winks)
    return replace(answer, winks=tuple(replace(wink, mm=disc.mm, pixel=disc.pixel) for wink, disc in discs))


def _colour_still_open(doubt: Doubt, news: News) -> Doubt | None:
    """It lasts while the disc lies there and the other wink is missing. Each answer takes the disc as it now is."""
    for wink in (wink for wink in news.before.winks if wink.id in doubt.winks):
        is_overtaken = wink.mm not in news.discs if wink.mm else wink.id in news.placed
        if is_overtaken or wink.id in news.moved | news.identified:
            return None

    def restated(answer: Answer) -> Answer:
        discs = {wink.id: news.discs[wink.mm] for wink in answer.winks if wink.mm and wink.mm in news.discs}
        winks = (replace(wink, state=discs.get(wink.id, wink).state) for wink in answer.winks)
        ids = {disc.id: wink_id for wink_id, disc in discs.items() if disc.id != wink_id}
        squops = _renamed([squop for squop in news.after.squops if ids.keys() & {squop.over, squop.under}], ids)
        return _following_discs(replace(answer, winks=tuple(winks), squops=squops), news)

    choices = (replace(choice, answers=tuple(map(restated, choice.answers))) for choice in doubt.choices)
    return replace(doubt, choices=tuple(choices))


def _recoloured(doubt: Doubt, was: Wink, now: Wink) -> Doubt:
    """Questions about a disc, and about what may lie under it, pass to the wink that it has proved to be."""
    is_about_the_disc = doubt.kind in (*CONTACT_KINDS, DoubtKind.BASELINE)
    ids = {was.id: now.id}

    def reworded(text: str) -> str:
        return re.sub(rf"(?i)(?<={was.size} ){was.colour}\b", now.colour, text)

    def each_passed_on(choices: Sequence[Choice]) -> tuple[Choice, ...]:
        return tuple(replace(choice, answers=tuple(map(passed_on, choice.answers))) for choice in choices)

    def passed_on(answer: Answer) -> Answer:
        answer = replace(answer, then=each_passed_on(answer.then))
        if not is_about_the_disc and not any(s.over == was.id and s.under in answer.unplaced for s in answer.squops):
            return answer
        is_disc = {was.id} if is_about_the_disc else set()
        return replace(
            answer,
            label=reworded(answer.label),
            winks=tuple(replace(now, state=wink.state) if wink.id in is_disc else wink for wink in answer.winks),
            squops=_renamed(answer.squops, ids),
            apart=tuple((ids.get(one, one), ids.get(other, other)) for one, other in answer.apart),
        )

    if is_about_the_disc:
        if was.id not in doubt.winks:
            return doubt
        doubt = replace(doubt, winks=tuple(ids.get(i, i) for i in doubt.winks), message=reworded(doubt.message))
    return replace(doubt, choices=each_passed_on(doubt.choices))


def _renamed(squops: Sequence[Squop], ids: Mapping[str, str]) -> tuple[Squop, ...]:
    return tuple(replace(s, over=ids.get(s.over, s.over), under=ids.get(s.under, s.under)) for s in squops)


def _facts(position: Position) -> tuple[tuple[State, ...], frozenset[tuple[str, str]]]:
    return tuple(wink.state for wink in position.winks), frozenset((s.over, s.under) for s in position.squops)
