"""How much of the weight disagrees with a position, and over what."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from winkeye.readings.explanations import Counts, Explanations, Flags, explanations_of
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.evidence import NO_WINK, SORTS, Evidence, Relation, Topic
from winkeye.rules.position import Position, State, Wink
from winkeye.rules.scoring import points_on_tiddlies, score_of, tiddlies

# Counts are certain, and so is a score, when all the explanations that differ weigh no more than this together.
NEGLIGIBLE = 0.015

Row = tuple[Topic, int]


@dataclass(frozen=True, eq=False)
class Dissent:
    evidence: Evidence
    position: Position

    @cached_property
    def explanations(self) -> Explanations:
        return explanations_of(self.evidence)

    @cached_property
    def discs(self) -> list[Wink | None]:
        """Each candidate as the position has it."""
        winks = {wink.id: wink for wink in self.position.winks}
        return [winks.get(each.wink or "") for each in self.evidence.candidates]

    @cached_property
    def supposed(self) -> list[Wink]:
        """The winks that are none of the candidates."""
        return [wink for wink in self.position.winks if wink not in self.discs]

    @cached_property
    def drawn(self) -> dict[Topic, Counts]:
        """How the position would answer each row."""
        discs, stacked = self.discs, {(squop.over, squop.under) for squop in self.position.squops}
        ends = ((discs[pair.first], discs[pair.second]) for pair in self.evidence.pairs)
        ids = [(one and one.id, other and other.id) for one, other in ends]
        values = {
            Topic.POT: [self.position.count(colour, State.POTTED) for colour in Colour],
            Topic.DISC: [SORTS.index((wink.colour, wink.size)) if wink else NO_WINK for wink in discs],
            Topic.BASELINE: [bool(wink and wink.state is State.UNPLAYED) for wink in discs],
            Topic.PAIR: [(each in stacked, each[::-1] in stacked, True).index(True) for each in ids],
            Topic.COVER: [bool(wink and wink.state is State.SQUOPPED) for wink in discs],
            Topic.UNSEEN: [sum(w.colour is c and w.state is State.FREE for w in self.supposed) for c in Colour],
        }
        return {topic: np.array(each, int) for topic, each in values.items()}

    @cached_property
    def causes(self) -> dict[Topic, Flags]:
        """Where an explanation answers a row otherwise, in a way that changes what some wink is worth."""
        explanations = self.explanations
        differs = {topic: each != self.drawn[topic][:, None] for topic, each in explanations.values.items()}
        is_recoloured = explanations.sorts // 2 != self.drawn[Topic.DISC][:, None] // 2
        ends = np.array([(pair.first, pair.second) for pair in self.evidence.pairs], int).reshape(-1, 2)
        is_restacked = differs[Topic.COVER] & ~is_recoloured
        is_bared = (self.drawn[Topic.PAIR] != Relation.APART)[:, None] & is_restacked[ends].any(axis=1)
        lower = np.where(explanations.pairs == Relation.OVER, is_restacked[ends[:, 1]], is_restacked[ends[:, 0]])
        is_covering = (explanations.pairs != Relation.APART) & lower
        colours = np.arange(len(Colour))[:, None, None]
        is_mine = (explanations.sorts // 2 == colours) | (self.drawn[Topic.DISC][:, None] // 2 == colours)
        return differs | {
            # Where a disc is no wink, the wink is elsewhere. The disc is the thing to ask about.
            Topic.UNSEEN: differs[Topic.UNSEEN] & ~(is_recoloured & is_mine).any(axis=1),
            Topic.DISC: is_recoloured,
            Topic.BASELINE: differs[Topic.BASELINE] & ~is_recoloured,
            Topic.PAIR: differs[Topic.PAIR] & (is_bared | is_covering) & ~is_recoloured[ends].any(axis=1),
            Topic.COVER: is_restacked & ~explanations.under_a_candidate & ~self._drawn_under_a_candidate[:, None],
        }

    @cached_property
    def on_counts(self) -> Flags:
        return np.asarray(
            np.not_equal(self.explanations.tiddlies.T, list(tiddlies(self.position).values())).any(axis=1)
        )

    @cached_property
    def on_score(self) -> Flags:
        """A pot-out has no score on tiddlies, so it differs from everything."""
        counts = self.explanations.tiddlies
        _, first, kinds = np.unique(np.ravel_multi_index(tuple(counts), (32,) * 4), True, True)
        drawn = _blue_red(tuple(tiddlies(self.position).values()))
        differs = np.array([_blue_red(tuple(each)) != drawn for each in counts[:, first].T.tolist()])
        return np.asarray(differs[kinds] | (self.explanations.values[Topic.POT] >= WINKS_PER_COLOUR).any(axis=0))

    def weight(self, draws: Flags) -> float:
        return float(self.explanations.weights @ draws)

    def chances(self, row: Row, values: int) -> list[float]:
        answers = self.explanations.values[row[0]][row[1]]
        return [round(float(each), 3) for each in np.bincount(answers, self.explanations.weights, values)]

    @cached_property
    def ranges(self) -> dict[Colour, tuple[int, int]]:
        """The least likely ends are trimmed for as long as all that is trimmed, added up, stays negligible."""
        counts, drawn = self.explanations.tiddlies, np.array(list(tiddlies(self.position).values()))
        outside, spare = np.zeros(counts.shape[1], bool), NEGLIGIBLE
        ends = np.array([np.minimum(counts.min(axis=1), drawn), np.maximum(counts.max(axis=1), drawn)])
        while open_ends := np.argwhere(ends != drawn).tolist():
            at_ends = [(counts[colour] == ends[end, colour]) & ~outside for end, colour in open_ends]
            weight, least = min((self.weight(each), number) for number, each in enumerate(at_ends))
            if (spare := spare - weight) < 0:
                break
            end, colour = open_ends[least]
            outside |= at_ends[least]
            ends[end, colour] += -1 if end else 1
        return dict(zip(Colour, map(tuple, ends.T.tolist()), strict=True))

    @property
    def _drawn_under_a_candidate(self) -> Flags:
        covered = np.zeros(len(self.discs), bool)
        for pair, relation in zip(self.evidence.pairs, self.drawn[Topic.PAIR].tolist(), strict=True):
            if relation != Relation.APART:
                covered[pair.second if relation == Relation.OVER else pair.first] = True
        return covered


@lru_cache(8)
def dissent_from(position: Position, evidence: Evidence) -> Dissent:
    return Dissent(evidence, position)


@lru_cache(4096)
def _blue_red(counts: tuple[int, ...]) -> float:
    return float(score_of(points_on_tiddlies(dict(zip(Colour, counts, strict=True)))).blue_red)
