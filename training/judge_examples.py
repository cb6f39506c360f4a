"""Pairs of winks for the judge, with whether they overlap and which is on top."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.random import Generator

from training.canvas import Layer, as_layer
from training.close_views import Shown, close_view
from training.tiles import Tile
from winkeye.vision.model import channels
from winkeye.vision.model.channels import FINDER_PX_PER_MM, JUDGED_MM, Marked, Surface

_SIDE_PX = 116
# A pair nearer than this to the view's edge has too little round it.
_MARGIN_PX = 12
# Beyond this an overlap is only plain, and its size is of no use.
_MOST_OVERLAP_MM = 6.0
_PLAIN_PAIRS_KEPT = 0.25


def judge_examples(tiles: Sequence[Tile], rng: Generator) -> list[tuple[Layer, Layer]]:
    """An input for each pair in a view, and what the outputs should be."""
    view = close_view(tiles[int(rng.integers(len(tiles)))], rng, _SIDE_PX, is_phone=rng.random() < 0.45)
    shades = np.ascontiguousarray(view.planes[:3].transpose(1, 2, 0))
    winks = [one for one in view.shown if one.kind < Surface.OTHER_DISC]
    examples = []
    for lower, upper in combinations(winks, 2):
        first, second = _as_found(upper, rng), _as_found(lower, rng)
        is_inside = np.abs((first.pixel + second.pixel - _SIDE_PX) / 2).max() < _SIDE_PX / 2 - _MARGIN_PX
        if not is_inside or not channels.may_touch(first, second, view.lean):
            continue
        overlap_mm = upper.body.overlap(lower.body)
        is_plain = overlap_mm > _MOST_OVERLAP_MM and upper.kind != lower.kind and upper.share > 0.8
        if not is_plain or rng.random() < _PLAIN_PAIRS_KEPT:
            heights_mm = [one.body.underside[0] + one.body.thickness / 2 for one in (upper, lower)]
            lengths = np.array([min(overlap_mm, _MOST_OVERLAP_MM), *heights_mm]) / JUDGED_MM
            wanted = as_layer([overlap_mm <= 0, overlap_mm > 0, 0, *lengths])
            examples.append((channels.pair_input(shades, view.lean, first, second), wanted))
    return examples


def _as_found(wink: Shown, rng: Generator) -> Marked:
    """The less of a wink shows, the worse it is placed."""
    error_mm = (0.2 + 0.9 * (1 - min(wink.share, 1)) ** 2) * np.exp(rng.normal(0, 0.5))
    return Marked(
        wink.pixel + rng.normal(0, error_mm * FINDER_PX_PER_MM, 2), wink.body.radius, wink.kind - Surface.WINK
    )
