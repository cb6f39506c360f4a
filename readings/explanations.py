"""Whole explanations of the evidence, drawn at random by their weights, under the make-up of a set.

Each candidate, the hiding places and the pot take some of a colour's two large and four small winks. The weights of all
ways to share them out are summed exactly (the forward algorithm), and draws are made backwards from those sums.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour, Size
from winkeye.rules.evidence import NO_WINK, SORTS, Candidate, Evidence, InPot, Relation, Topic
from winkeye.rules.position import State
from winkeye.rules.scoring import TIDDLIES_FOR

Counts = NDArray[np.intp]
Flags = NDArray[np.bool_]
Weights = NDArray[np.float64]

IN_POT, A_CANDIDATE = -1, -2
# Enough to tell one chance in a hundred from one in seventy.
_DRAWS = 3000
# Candidates that may have either of two colours. Each doubles the work, so the rest keep their likelier one.
_MOST_OF_TWO_COLOURS = 4
# A person's word makes anything else this unlikely and no less, so that words which disagree still have an explanation.
_OVERRULED = 1e-12
# That a wink which a person says is covered has something on it that no hiding place allows for.
_UNFORESEEN = 1e-3
# What shows of a colour in the pot is measured to within the first, but for the second chance.
_AREA_ERROR_MM2, _OVERMEASURED = 50.0, 0.01
_SIZES = tuple(Size)
_SHAPE = tuple(len(size.numbers) + 1 for size in _SIZES)
# Each share of one colour's winks, as a number of each size.
_SHARES = np.array(list(np.ndindex(_SHAPE)))
_TAKEN = _SHARES[:, None] - _SHARES
_FITS = (_TAKEN >= 0).all(axis=2)
_STEPS = np.ravel_multi_index(tuple(_TAKEN.clip(0).transpose(2, 0, 1)), _SHAPE)
_ORDERS = np.array([math.prod(map(math.factorial, share)) for share in _SHARES.tolist()])
SORT_OF_WINK = np.array([number for number, (_, size) in enumerate(SORTS) for _ in size.numbers])
_RANKS = np.array([rank for _, size in SORTS for rank in range(len(size.numbers))])


@dataclass(frozen=True, eq=False)
class Explanations:
    """The last axis of each array is the draw."""

    evidence: Evidence
    sorts: Counts
    """Of each candidate, or `NO_WINK`."""
    unplayed: Flags
    relations: Counts
    """Of each pair, should both be winks in play."""
    whereabouts: Counts
    """Of each of the 24 winks: a hiding place's number, `IN_POT` or `A_CANDIDATE`."""

    @cached_property
    def in_play(self) -> Flags:
        on_mat = np.array([each.aside is None for each in self.evidence.candidates], bool)
        return np.asarray((self.sorts != NO_WINK) & ~self.unplayed & on_mat[:, None])

    @cached_property
    def pairs(self) -> Counts:
        ends = np.array([(pair.first, pair.second) for pair in self.evidence.pairs], int).reshape(-1, 2)
        return np.where(self.in_play[ends].all(axis=1), self.relations, Relation.APART)

    @cached_property
    def under_a_candidate(self) -> Flags:
        covered = np.zeros_like(self.in_play)
        for pair, relations in zip(self.evidence.pairs, self.pairs, strict=True):
            covered[pair.second] |= relations == Relation.OVER
            covered[pair.first] |= relations == Relation.UNDER
        return covered

    @cached_property
    def under_something(self) -> Flags:
        on = np.array([*(-1 if place.on is None else place.on for place in self.evidence.places), -1, -1])
        covered = np.zeros((len(self.sorts) + 1, self.sorts.shape[1]), bool)
        covered[on[self.whereabouts], np.arange(covered.shape[1])] = True
        return np.asarray((covered[:-1] | self.under_a_candidate) & self.in_play)

    @cached_property
    def covered(self) -> Flags:
        return np.asarray(self.under_something | (self._said_to_be_covered & self.in_play))

    @cached_property
    def weights(self) -> Weights:
        """They add up to 1."""
        weights = _UNFORESEEN ** (self._said_to_be_covered & ~self.under_something).sum(axis=0)
        return np.asarray(weights / weights.sum())

    @cached_property
    def values(self) -> dict[Topic, Counts]:
        """What each row of a question would be answered."""
        is_free = np.array([*(place.state is State.FREE for place in self.evidence.places), False, False])
        by_colour = (len(Colour), WINKS_PER_COLOUR, -1)
        put_in = np.array([each.aside is State.POTTED for each in self.evidence.candidates], bool)[:, None]
        return {
            Topic.POT: (self.whereabouts == IN_POT).reshape(by_colour).sum(axis=1) + self._by_colour(put_in),
            Topic.DISC: self.sorts,
            Topic.BASELINE: (self.unplayed & (self.sorts != NO_WINK)).astype(np.intp),
            Topic.PAIR: self.pairs,
            Topic.COVER: self.covered.astype(np.intp),
            Topic.UNSEEN: is_free[self.whereabouts].reshape(by_colour).sum(axis=1),
        }

    @cached_property
    def tiddlies(self) -> Counts:
        free = self.values[Topic.UNSEEN] + self._by_colour(self.in_play & ~self.covered)
        return TIDDLIES_FOR[State.POTTED] * self.values[Topic.POT] + free

    @property
    def _said_to_be_covered(self) -> Flags:
        return np.array([bool(each.is_covered) for each in self.evidence.candidates], bool)[:, None]

    def _by_colour(self, flags: Flags) -> Counts:
        colours = self.sorts // len(_SIZES)
        return np.array([(flags & (colours == colour)).sum(axis=0) for colour in range(len(Colour))])


@dataclass(frozen=True)
class _Sums:
    """For one colour: its candidates, then the pot, then the free hiding places, then the others."""

    candidates: tuple[int, ...]
    tables: list[Weights]
    """For each, the weight of having shared out so much before it (columns) and so much after (rows)."""

    @property
    def total(self) -> float:
        return float(self.tables[-1][-1].sum())

    def drawn(self, count: int, rng: Generator) -> Counts:
        """How many winks each takes, with shape (takers, draws, sizes)."""
        after, taken = np.full(count, len(_SHARES) - 1), []
        for table in reversed(self.tables):
            # Row n's running shares go from n to n + 1, so one search serves all the rows.
            running = table.cumsum(axis=1)
            running = running / np.where(running[:, -1:] > 0, running[:, -1:], 1) + np.arange(len(table))[:, None]
            before = running.ravel().searchsorted(after + rng.uniform(1e-9, 1 - 1e-9, count)) % len(table)
            taken.append(_SHARES[after] - _SHARES[before])
            after = before
        return np.array(taken[::-1])


def explanations_of(evidence: Evidence) -> Explanations:
    """The same evidence always gives the same draws, whatever ids its candidates have."""
    return _drawn(replace(evidence, candidates=tuple(replace(each, wink=None) for each in evidence.candidates)))


@lru_cache(4)
def _drawn(evidence: Evidence) -> Explanations:
    rng, candidates = np.random.default_rng(0), evidence.candidates
    rates = np.array([place.weights for place in evidence.places]).reshape(-1, len(SORTS))
    is_free = np.array([place.state is State.FREE for place in evidence.places], bool)
    groups = rates * is_free[:, None], rates * ~is_free[:, None]
    sorts, counts = _shared_out(evidence, [group.sum(axis=0) + _OVERRULED for group in groups], rng)
    kinds = (_RANKS[:, None] >= counts.cumsum(axis=0)[:, SORT_OF_WINK]).sum(axis=0)
    whereabouts = np.where(kinds == 0, IN_POT, A_CANDIDATE)
    for (kind, group), sort in product(enumerate(groups, 1), range(len(SORTS))):
        mine, running = (kinds == kind) & (sort == SORT_OF_WINK)[:, None], group[:, sort].cumsum()
        if running.any():
            whereabouts[mine] = running.searchsorted(rng.random(mine.sum()) * running[-1])
    unplayed = rng.random(sorts.shape) < np.array([each.unplayed for each in candidates])[:, None]
    chances = np.array([pair.chances for pair in evidence.pairs]).reshape(-1, len(Relation)).cumsum(axis=1)
    luck = rng.random((len(chances), _DRAWS)) * chances[:, -1:]
    return Explanations(evidence, sorts, unplayed, (luck > chances[:, :1]) * 1 + (luck > chances[:, 1:2]), whereabouts)


def _shared_out(evidence: Evidence, hiding: Sequence[Weights], rng: Generator) -> tuple[Counts, Counts]:
    """Each candidate's sort, and how many of each sort are in the pot and in each group of hiding places."""
    colours = _colours_of(evidence.candidates)

    @cache
    def sums(colour: int, owned: tuple[int, ...]) -> _Sums:
        mine = slice(colour * len(_SIZES), (colour + 1) * len(_SIZES))
        # A candidate's being no wink is counted once, under its likelier colour.
        takers = [_one_of(evidence.candidates[n].weights[mine], colours[n][0] == colour) for n in owned]
        free, others = (np.prod(rates[mine] ** _SHARES, axis=1) / _ORDERS for rates in hiding)
        if (said := evidence.unseen_free[colour]) is not None:
            free *= np.where(_SHARES.sum(axis=1) == said, 1, _OVERRULED)
        put_in = sum(evidence.candidates[n].aside is State.POTTED for n in owned)
        so_far, tables = np.eye(len(_SHARES))[0], []
        for weights in (*takers, _in_pot(evidence.pot[colour], put_in), free, others):
            tables.append(weights[_STEPS] * _FITS * so_far)
            so_far = tables[-1].sum(axis=1)
        return _Sums(owned, tables)

    ways = [
        [sums(colour, tuple(n for n, owner in enumerate(owners) if owner == colour)) for colour in range(len(Colour))]
        for owners in product(*colours)
    ]
    logs = np.array([sum(math.log(each.total + 1e-300) for each in way) for way in ways])
    ends = (np.exp(logs - np.logaddexp.reduce(logs)).cumsum() * _DRAWS).round().astype(int).tolist()
    sorts, counts = np.full((len(colours), _DRAWS), NO_WINK), np.zeros((3, len(SORTS), _DRAWS), int)
    for way, start, end in zip(ways, [0, *ends], ends, strict=False):
        for colour, each in enumerate(way if end > start else ()):
            taken, first = each.drawn(end - start, rng), colour * len(_SIZES)
            is_wink = taken[:-3].any(axis=2)
            sorts[list(each.candidates), start:end] = np.where(is_wink, first + taken[:-3, :, 1], NO_WINK)
            counts[:, first : first + len(_SIZES), start:end] = taken[-3:].transpose(0, 2, 1)
    return sorts, counts


def _colours_of(candidates: Sequence[Candidate]) -> list[list[int]]:
    """The likelier first. One that is surely no wink has the colour −1."""
    weights = np.array([each.weights for each in candidates]).reshape(-1, len(Colour), len(_SIZES)).sum(axis=2)
    ranked, heaviest = np.argsort(-weights, axis=1).tolist(), -np.sort(-weights, axis=1)
    closeness = heaviest[:, 1] / (heaviest[:, 0] + 1)
    undecided = {n for n in np.argsort(-closeness)[:_MOST_OF_TWO_COLOURS].tolist() if closeness[n]}
    return [each[: 1 + (n in undecided)] if heaviest[n, 0] else [-1] for n, each in enumerate(ranked)]


def _one_of(by_size: Sequence[float], may_be_none: bool) -> Weights:
    weights = np.zeros(_SHAPE)
    weights[0, 0], (weights[1, 0], weights[0, 1]) = may_be_none, by_size
    return weights.ravel()


def _in_pot(pot: InPot, put_in: int) -> Weights:
    """A count's chance is shared among the ways of choosing that many winks."""
    each_way = [(chance + _OVERRULED**2) / math.comb(WINKS_PER_COLOUR, n) for n, chance in enumerate(pot.chances)]
    faces_mm2 = _SHARES @ [math.pi * size.radius_mm**2 for size in _SIZES]
    is_too_small = (faces_mm2 > 0) & (faces_mm2 < pot.area_mm2 - _AREA_ERROR_MM2) & (not put_in)
    weights = np.take(each_way, _SHARES.sum(axis=1) + put_in, mode="clip") / _ORDERS
    return np.asarray(np.where(is_too_small, _OVERMEASURED * weights, weights))
