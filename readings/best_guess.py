"""The one position that stands for all the explanations."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from winkeye.readings.explanations import (
    A_CANDIDATE,
    IN_POT,
    SORT_OF_WINK,
    Counts,
    Explanations,
    Weights,
    explanations_of,
)
from winkeye.rules.equipment import TOURNAMENT_MAT, Colour, Point
from winkeye.rules.evidence import NO_WINK, SORTS, Evidence, HidingPlace, Relation, Topic
from winkeye.rules.position import FULL_SET, Position, Squop, State, Wink

# An answer should redraw only what it bears on, so a disc or a pair is changed only for this many times the weight.
# Beyond a few, it is another explanation altogether, and more of them cost no more.
_WORTH_REDRAWING, _MOST_REDRAWN = 2.0, 2


def best_guess(evidence: Evidence, drawn: Mapping[Topic, Counts] | None = None) -> tuple[Position, Evidence]:
    """The most typical explanation with the likeliest counts, and the evidence with the ids that it has given out.

    `drawn` is how the position on show would answer each row.
    """
    explanations = explanations_of(evidence)
    draw = _most_typical(explanations, explanations.weights * (_steadiness(explanations, drawn) if drawn else 1))
    discs = _discs(evidence, explanations, draw)
    winks = {wink.id: wink for wink in discs.values()}
    squops = list(_squops(explanations, draw, discs))
    unseen = []
    for sort, where in zip(SORT_OF_WINK.tolist(), explanations.whereabouts[:, draw].tolist(), strict=True):
        if where != A_CANDIDATE:
            wink, colour = _spare(sort, winks), list(Colour).index(SORTS[sort][0])
            if where == IN_POT:
                pixel = evidence.pot[colour].pixel
                shows = bool(pixel) and not any(each.pixel == pixel for each in winks.values())
                winks[wink.id] = replace(wink, state=State.POTTED, seen=shows, pixel=pixel if shows else None)
                continue
            place = evidence.places[where]
            is_known = not place.is_blind or evidence.unseen_free[colour] is not None
            winks[wink.id] = replace(wink, state=place.state if is_known else State.UNSEEN)
            unseen.append((winks[wink.id], place))
    squops += _supposed_squops(explanations, draw, discs, unseen)
    ids = (discs[n].id if n in discs else None for n in range(len(evidence.candidates)))
    candidates = tuple(replace(each, wink=its) for each, its in zip(evidence.candidates, ids, strict=True))
    position = Position.of((winks.get(each.id, each) for each in FULL_SET.values()), squops)
    return position, replace(evidence, candidates=candidates)


def _steadiness(explanations: Explanations, drawn: Mapping[Topic, Counts]) -> Weights:
    redrawn = sum((explanations.values[each] != drawn[each][:, None]).sum(axis=0) for each in (Topic.DISC, Topic.PAIR))
    return np.asarray(_WORTH_REDRAWING ** -np.minimum(redrawn - np.min(redrawn), _MOST_REDRAWN))


def _most_typical(explanations: Explanations, tilted: Weights) -> int:
    weights, counts = tilted / tilted.sum(), np.ravel_multi_index(tuple(explanations.tiddlies), (32,) * len(Colour))
    _, kinds = np.unique(counts, return_inverse=True)
    likeliest = np.flatnonzero(kinds == np.bincount(kinds, weights).argmax())
    agreement, places = np.log(explanations.weights[likeliest]), explanations.whereabouts - A_CANDIDATE
    # Among equals, hidden winks go to their likeliest places.
    for rows, worth in ((np.concatenate(list(explanations.values.values())), 1), (places, 1e-3)):
        for row in rows[(rows != rows[:, :1]).any(axis=1)]:
            agreement += worth * np.bincount(row, weights)[row[likeliest]]
    return int(likeliest[agreement.argmax()])


def _discs(evidence: Evidence, explanations: Explanations, draw: int) -> dict[int, Wink]:
    """By candidate. Each keeps its id if it can, and new ids go out from the pot."""
    candidates, sorts = evidence.candidates, explanations.sorts[:, draw].tolist()

    def kept(number: int) -> Wink | None:
        was = FULL_SET.get(candidates[number].wink or "")
        return was if was and (was.colour, was.size) == SORTS[sorts[number]] else None

    present = (number for number, sort in enumerate(sorts) if sort != NO_WINK)
    discs: dict[int, Wink] = {}
    for number in sorted(present, key=lambda n: (not kept(n), math.hypot(*candidates[n].mm or ()))):
        each, taken = candidates[number], {wink.id: wink for wink in discs.values()}
        wink = was if (was := kept(number)) and was.id not in taken else _spare(sorts[number], taken)
        state = each.aside or (State.UNPLAYED if explanations.unplayed[number, draw] else State.FREE)
        discs[number] = replace(wink, state=state, seen=bool(each.mm or each.pixel), mm=each.mm, pixel=each.pixel)
    return discs


def _spare(sort: int, taken: dict[str, Wink]) -> Wink:
    return next(wink for wink in FULL_SET.values() if (wink.colour, wink.size) == SORTS[sort] and wink.id not in taken)


def _squops(explanations: Explanations, draw: int, discs: dict[int, Wink]) -> Iterator[Squop]:
    """A pair is drawn the likeliest way, unless that would change who is covered."""
    pairs, relations = explanations.evidence.pairs, explanations.values[Topic.PAIR][:, draw].tolist()

    def stacked() -> Iterator[tuple[int, int, float]]:
        for pair, relation in zip(pairs, relations, strict=True):
            if relation != Relation.APART:
                ends = (pair.first, pair.second) if relation == Relation.OVER else (pair.second, pair.first)
                yield *ends, pair.overlap_mm

    covered = {under for _, under, _ in stacked()}
    for number, pair in enumerate(pairs):
        drawn, likeliest = relations[number], int(np.argmax(pair.chances))
        if drawn != likeliest and explanations.in_play[[pair.first, pair.second], draw].all():
            relations[number] = likeliest
            relations[number] = likeliest if {under for _, under, _ in stacked()} == covered else drawn
    return (Squop(discs[over].id, discs[under].id, max(mm, 0.0)) for over, under, mm in stacked())


def _supposed_squops(
    explanations: Explanations, draw: int, discs: dict[int, Wink], unseen: list[tuple[Wink, HidingPlace]]
) -> Iterator[Squop]:
    """A squop needs a wink on top. Where nothing says which, the nearest stands in for it."""
    candidates, far_mm = explanations.evidence.candidates, (TOURNAMENT_MAT.length_mm, 0.0)

    def nearest(mm: Point | None, but: Wink) -> Iterator[Squop]:
        others = [wink for wink in (*discs.values(), *(w for w, _ in unseen)) if wink.in_play and wink is not but]
        for over in sorted(others, key=lambda wink: math.dist(wink.mm, mm or far_mm) if wink.mm else math.inf)[:1]:
            yield Squop(over.id, but.id)

    for wink, place in unseen:
        if place.on in discs:
            yield Squop(wink.id, discs[place.on].id)
        if place.under in discs and discs[place.under].in_play:
            yield Squop(discs[place.under].id, wink.id)
        elif wink.state is State.SQUOPPED:
            yield from nearest(None if place.under is None else candidates[place.under].mm, wink)
    for number in np.flatnonzero((explanations.covered & ~explanations.under_something)[:, draw]).tolist():
        yield from nearest(discs[number].mm, discs[number])
