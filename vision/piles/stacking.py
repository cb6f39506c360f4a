"""The order of a pile's discs from top to bottom, and how high each lies."""

import math

import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import WINK_THICKNESS_MM
from winkeye.vision.piles.discs import RADIUS, Discs
from winkeye.vision.piles.judging import Judgements
from winkeye.vision.piles.search import Search

# Fitted by logistic regression on renders. From the side, heights shift outlines in ways that a painting leaves out.
_JUDGE_WEIGHT, _PAINT_WEIGHT, _OBLIQUE_CAUTION, _FINDER_WEIGHT = 0.9, 1.4, 4.0, 0.15
_MOST_PAINT_EVIDENCE = 5.0
# The most log odds that a chain of other winks can add to a pair's order, and the share of its own that it adds.
_AGAINST_A_CYCLE, _CHAIN_WEIGHT = 4.0, 0.6


def order_margins(search: Search, judgements: Judgements) -> Points:
    """For each pair, the log odds that the first is on top if they overlap."""
    discs = search.discs
    margins = np.zeros(discs.above.shape)
    paint_weight = _PAINT_WEIGHT / (1 + _OBLIQUE_CAUTION * math.hypot(*search.patch.lean) ** 2)
    for pair, trial in search.flips.items():
        rival = trial.rival
        evidence = paint_weight * min(rival.paint_evidence, _MOST_PAINT_EVIDENCE) + _FINDER_WEIGHT * rival.order
        margins[pair] = evidence if discs.above[pair] else -evidence
    for (first, second), judgement in judgements.items():
        margins[first, second] += _JUDGE_WEIGHT * judgement.order
        margins[second, first] -= _JUDGE_WEIGHT * judgement.order
    return margins


def acyclic(discs: Discs, margins: Points) -> Points:
    """Cycles are rare, so where a pair's own overlap shows little, a chain of winks between them gives their order."""
    chains = np.where(discs.overlaps_mm > 0, margins, 0).clip(0)
    links = chains.copy()
    for between in range(len(discs)):
        chains = np.maximum(chains, np.minimum.outer(chains[:, between], chains[between]))
    # A chain is as sure as its weakest link.
    by_way_of_others = np.minimum(links[:, :, None], chains).max(axis=1)
    implied = (by_way_of_others - by_way_of_others.T).clip(-_AGAINST_A_CYCLE, _AGAINST_A_CYCLE)
    return np.asarray(margins + _CHAIN_WEIGHT * implied)


def heights_mm(discs: Discs, above: Mask, judgements: Judgements) -> Points:
    """Of each disc's middle: the mean of what the pile implies, and of what the judge made of it in each pair.

    One that rests on another by its edge is raised half as much as one lying flat on it.
    """
    overlaps = discs.overlaps_mm
    support = np.clip(0.5 + 0.5 * overlaps / discs.values[:, RADIUS, None], 0, 1) * (above & (overlaps > 0))
    bottoms = np.zeros(len(discs))
    for _ in range(min(len(discs), 6)):
        bottoms = (support * (bottoms + WINK_THICKNESS_MM)).max(axis=1)
    heights = [[height_mm] for height_mm in (bottoms + WINK_THICKNESS_MM / 2).tolist()]
    for pair, judgement in judgements.items():
        for index, height_mm in zip(pair, judgement.heights_mm, strict=True):
            heights[index] += [height_mm] * bool(bottoms[index])
    return np.array([np.mean(each) for each in heights])
