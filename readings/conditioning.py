"""What a person says becomes part of the evidence, and so reweights every explanation."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from winkeye.readings.narrowing import News
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.evidence import NO_WINK, SORTS, Candidate, Evidence, HidingPlace, Pair, Relation, Topic
from winkeye.rules.position import State, Wink

T = TypeVar("T")

# The weight of a disc that a person has vouched for.
_VOUCHED = 1e11
# Said to be covered, a wink's own hiding places are drawn this much more often, so that some draws do cover it.
_LEAST_COVER_WEIGHT = 0.05
# That a pile is misread in a way that the odds don't allow for. Its log odds are then halved.
_MISREAD = 0.03


def given(evidence: Evidence, topic: Topic, number: int, value: int) -> Evidence:
    """With one row of a question answered."""
    match topic:
        case Topic.POT:
            counted = replace(evidence.pot[number], chances=_only(value, WINKS_PER_COLOUR + 1))
            for index, each in enumerate(evidence.candidates):
                if each.aside is State.POTTED and any(each.weights[2 * number : 2 * number + 2]):
                    evidence = given(evidence, Topic.DISC, index, NO_WINK)
            return replace(evidence, pot=_with(evidence.pot, number, counted))
        case Topic.UNSEEN:
            return replace(evidence, unseen_free=_with(evidence.unseen_free, number, value))
        case Topic.DISC:
            return _changed(evidence, number, weights=_only(value, len(SORTS), _VOUCHED))
        case Topic.BASELINE:
            return _changed(evidence, number, unplayed=float(value))
        case Topic.COVER:
            return _covered(evidence, number) if value else _bare(evidence, number)
    pair = evidence.pairs[number]
    for index in (pair.first, pair.second) if value != Relation.APART else ():
        weights = evidence.candidates[index].weights
        vouched = tuple(_VOUCHED * weight / (max(weights) or 1) for weight in weights)
        evidence = _changed(evidence, index, weights=vouched, unplayed=0.0)
    return replace(evidence, pairs=_with(evidence.pairs, number, replace(pair, chances=_only(value, len(Relation)))))


def surprised(evidence: Evidence, topic: Topic, number: int, likelihood: float) -> Evidence:
    """The less likely an answer was, the less the rest of its pile is to be trusted."""
    if topic in (Topic.POT, Topic.UNSEEN, Topic.BASELINE):
        return evidence
    pile = _pile_of(evidence, evidence.pairs[number].first if topic is Topic.PAIR else number)
    power = 1 - _MISREAD / (_MISREAD + likelihood) / 2

    def doubted(disc: Candidate) -> Candidate:
        return replace(disc, weights=tuple(each**power if 1 < each < _VOUCHED / 1e3 else each for each in disc.weights))

    def loosened(pair: Pair) -> Pair:
        return replace(pair, chances=tuple(each**power / sum(c**power for c in pair.chances) for each in pair.chances))

    def likelier(cover: HidingPlace) -> HidingPlace:
        weights = tuple(max(each, each**power * _LEAST_COVER_WEIGHT ** (1 - power)) for each in cover.weights)
        return replace(cover, weights=weights)

    return replace(
        evidence,
        candidates=tuple(doubted(each) if n in pile else each for n, each in enumerate(evidence.candidates)),
        pairs=tuple(loosened(each) if each.first in pile else each for each in evidence.pairs),
        places=tuple(likelier(each) if each.on in pile else each for each in evidence.places),
    )


def _pile_of(evidence: Evidence, number: int) -> list[int]:
    pile = [number]
    for each in pile:
        near = {pair.first + pair.second - each for pair in evidence.pairs if each in (pair.first, pair.second)}
        pile += near.difference(pile)
    return pile


def with_news(evidence: Evidence, news: News) -> Evidence:
    """The winks that a person has placed, or that a shot has moved, are where the new position has them."""
    winks = {wink.id: wink for wink in news.after.winks}
    for number, each in enumerate(evidence.candidates):
        now = winks.get(each.wink or "")
        if now and now.id in news.known and not _is_still_there(each, now):
            evidence = _taken_away(evidence, number, is_place_seen=now.id in news.moved)
        elif now:
            evidence = _changed(evidence, number, mm=now.mm, pixel=now.pixel)
    for wink in (winks[each] for each in sorted(news.known) if each in winks):
        evidence = _placed(evidence, wink)
    numbers = {each.wink: number for number, each in enumerate(evidence.candidates)}
    stacked = {frozenset((squop.over, squop.under)): squop for squop in news.after.squops}
    for ids in sorted(news.called | {pair for pair in stacked if pair & news.known}, key=sorted):
        squop, ends = stacked.get(ids), [numbers[each] for each in sorted(ids) if each in numbers]
        if len(ends) == 2:
            evidence = _called(evidence, ends, numbers[squop.over] if squop else None)
        elif squop and squop.under in numbers:
            evidence = _covered(evidence, numbers[squop.under])
    for wink in (winks[each] for each in sorted(news.placed) if each in winks):
        evidence = _bare(evidence, numbers[wink.id]) if wink.state is State.FREE else evidence
    return _recounted(evidence, news)


def _is_still_there(candidate: Candidate, now: Wink) -> bool:
    return bool(candidate.mm and now.mm and math.dist(candidate.mm, now.mm) < now.size.radius_mm)


def _taken_away(evidence: Evidence, number: int, is_place_seen: bool) -> Evidence:
    """Had a wink lain under one that a shot moved, it would have been seen."""
    places = tuple(each for each in evidence.places if not (is_place_seen and number in (each.under, each.on)))
    return _changed(replace(evidence, places=places), number, weights=(0.0,) * len(SORTS), wink=None, is_covered=None)


def _placed(evidence: Evidence, wink: Wink) -> Evidence:
    weights = _only(SORTS.index((wink.colour, wink.size)), len(SORTS), _VOUCHED)
    aside = wink.state if wink.state in (State.POTTED, State.UNSEEN) else None
    placed = Candidate(weights, wink.mm, wink.pixel, float(wink.state is State.UNPLAYED), wink.id, aside)
    numbers = (number for number, each in enumerate(evidence.candidates) if each.wink == wink.id)
    return replace(evidence, candidates=_with(evidence.candidates, next(numbers, len(evidence.candidates)), placed))


def _called(evidence: Evidence, ends: Sequence[int], upper: int | None) -> Evidence:
    known = (number for number, pair in enumerate(evidence.pairs) if {pair.first, pair.second} == set(ends))
    if (number := next(known, None)) is None:
        if upper is None:
            return evidence
        number, evidence = len(evidence.pairs), replace(evidence, pairs=(*evidence.pairs, Pair(ends[0], ends[1], ())))
    is_first = upper == evidence.pairs[number].first
    relation = Relation.APART if upper is None else Relation.OVER if is_first else Relation.UNDER
    return given(evidence, Topic.PAIR, number, relation)


def _covered(evidence: Evidence, number: int) -> Evidence:
    so_far = max((sum(each.weights) / len(SORTS) for each in evidence.places if each.on == number), default=0.0)
    boost = max(_LEAST_COVER_WEIGHT / so_far, 1) if so_far else 1
    places = tuple(
        replace(each, weights=tuple(boost * weight for weight in each.weights)) if each.on == number else each
        for each in evidence.places
    )
    return _changed(replace(evidence, places=places), number, is_covered=True)


def _bare(evidence: Evidence, number: int) -> Evidence:
    def without_a_cover(pair: Pair) -> Pair:
        if number not in (pair.first, pair.second):
            return pair
        chances = _with(pair.chances, Relation.UNDER if pair.first == number else Relation.OVER, 0.0)
        return replace(pair, chances=chances if any(chances) else _only(Relation.APART, len(Relation)))

    places = tuple(each for each in evidence.places if each.on != number)
    evidence = replace(evidence, places=places, pairs=tuple(map(without_a_cover, evidence.pairs)))
    return _changed(evidence, number, is_covered=False)


def _recounted(evidence: Evidence, news: News) -> Evidence:
    """Counts that a person gave earlier follow what has been said since."""
    ids, pot, unseen_free = {each.wink for each in evidence.candidates}, [], []
    for colour, in_pot, said in zip(Colour, evidence.pot, evidence.unseen_free, strict=True):
        counted = _only(news.after.count(colour, State.POTTED), WINKS_PER_COLOUR + 1)
        pot.append(replace(in_pot, chances=counted) if max(in_pot.chances) == sum(in_pot.chances) else in_pot)
        free = sum(wink.state is State.FREE and wink.id not in ids for wink in news.after.winks_of(colour))
        unseen_free.append(None if said is None else free)
    return replace(evidence, pot=tuple(pot), unseen_free=tuple(unseen_free))


def _changed(evidence: Evidence, number: int, **changes: object) -> Evidence:
    changed = replace(evidence.candidates[number], **changes)  # type: ignore[arg-type]
    return replace(evidence, candidates=_with(evidence.candidates, number, changed))


def _with(items: Sequence[T], number: int, item: T) -> tuple[T, ...]:
    return (*items[:number], item, *items[number + 1 :])


def _only(number: int, length: int, weight: float = 1.0) -> tuple[float, ...]:
    return tuple(weight * (each == number) for each in range(length))
