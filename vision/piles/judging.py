"""What the judge makes of each pair of winks that may touch."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from winkeye.vision.mat.inspection import Inspection
from winkeye.vision.model import channels
from winkeye.vision.model.channels import JUDGED_MM, Marked
from winkeye.vision.model.networks import judged
from winkeye.vision.piles.discs import CENTRE, NO_WINK, Discs


@dataclass(frozen=True)
class Judgement:
    touch: float
    """The log odds that they overlap."""
    order: float
    """If they do, the log odds that the first is on top."""
    heights_mm: tuple[float, float]


Judgements = dict[tuple[int, int], Judgement]
"""By the discs' places in their pile, the earlier first."""


def judge_pairs(discs: Discs, inspection: Inspection) -> Judgements:
    view = inspection.view
    winks = {
        index: Marked(view.window.to_cells(discs.values[index, CENTRE]), disc.radius_mm, row)
        for index, (disc, row) in enumerate(zip(discs.detections, discs.rows.tolist(), strict=True))
        if row != NO_WINK
    }
    pairs = [(a, b) for a, b in combinations(winks, 2) if channels.may_touch(winks[a], winks[b], view.lean)]
    if not pairs:
        return {}
    outputs = judged(np.stack([channels.pair_input(view.shades, view.lean, winks[a], winks[b]) for a, b in pairs]))
    judgements = {}
    for pair, output in zip(pairs, outputs, strict=True):
        apart, first, second = output[channels.RELATION].tolist()
        heights_mm = (output[channels.HEIGHTS] * JUDGED_MM).tolist()
        touch = float(np.logaddexp(first, second)) - apart
        judgements[pair] = Judgement(touch, first - second, tuple(heights_mm))
    return judgements
