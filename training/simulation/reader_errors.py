"""How the reader errs in video, as measured on filmed games that have their truth beside them."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from winkeye.readings.observations import Disc, Observation

MEASURED = Path(__file__).with_name("reader_errors.json")
SHARES_SHOWING = (0.06, 0.15, 0.3, 0.6, 0.99, 1.0)
"""Winks are grouped by how much of their faces show, up to each of these."""
# Each measure is kept as so many quantiles, so that its tails are drawn as they were seen.
_QUANTILES = np.linspace(0, 1, 201)
# Deeper overlaps and wider gaps than this are all read alike.
PLAIN_OVERLAP_MM = 3.0
# A false disc this near a wink is a misreading of its pile.
_NEAR_MM = 40.0

Truth = dict[str, Any]


@dataclass(frozen=True)
class ReaderErrors:
    found: Sequence[float]
    """For each group of winks, like the next three."""
    wrong_size: Sequence[float]
    odds: Sequence[Sequence[float]]
    offsets_mm: Sequence[Sequence[float]]
    phantoms: float
    """For each wink that is in a pile."""
    phantom_odds: Sequence[float]
    order_odds: Sequence[float]
    """For the true order."""
    touch_slope: float
    """Log odds for each millimetre of overlap."""
    touch_residuals: Sequence[float]

    @classmethod
    def load(cls) -> "ReaderErrors":
        return cls(**json.loads(MEASURED.read_text(encoding="utf-8")))

    def save(self) -> None:
        lines = (f' "{name}": {json.dumps(np.round(value, 3).tolist())}' for name, value in asdict(self).items())
        MEASURED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def group_of(share_showing: float) -> int:
    return int(np.searchsorted(SHARES_SHOWING, share_showing))


FLAWLESS = ReaderErrors((0, 1, 1, 1, 1, 1), (0,) * 6, ((18.0,),) * 6, ((0.0,),) * 6, 0, (0.0,), (10.0,), 6.0, (0.0,))


def measured(looks: Iterable[tuple[Observation, Truth]]) -> ReaderErrors:
    """From the last observation before each shot, with how the winks then lay."""
    winks: list[list[tuple[Disc | None, Truth]]] = [[] for _ in SHARES_SHOWING]
    phantoms, orders, touches, piled = [], [], [], 0
    for observation, truth in looks:
        discs = [disc for disc in observation.discs if disc.odds > 0]
        true = _laid_over(
            discs, [each for each in truth["winks"] if each["state"] in ("free", "squopped")], observation
        )
        found = _matched(discs, true)
        by_id = {wink["id"]: disc for disc, wink in found.items()}
        for wink in true:
            winks[group_of(wink["visible"])].append((by_id.get(wink["id"]), wink))
        near = (disc for disc in discs if any(math.dist(disc.mm, wink["seen_mm"]) < _NEAR_MM for wink in true))
        phantoms += [disc.odds for disc in near if disc not in found]
        squops = {(each["over"], each["under"]) for each in truth["squops"]}
        piled += len({wink for pair in squops for wink in pair})
        by_key = {disc.key: wink for disc, wink in found.items()}
        for each in (each for each in observation.overlaps if each.over in by_key and each.under in by_key):
            over, under = by_key[each.over], by_key[each.under]
            overlap_mm = sum(11 if w["size"] == "large" else 8 for w in (over, under)) - math.dist(
                over["mm"], under["mm"]
            )
            touches += [(overlap_mm, each.touch_odds)] * (abs(overlap_mm) < PLAIN_OVERLAP_MM)
            orders += [each.order_odds] * ((over["id"], under["id"]) in squops)
            orders += [-each.order_odds] * ((under["id"], over["id"]) in squops)
    seen = [[(disc, wink) for disc, wink in group if disc] for group in winks]
    overlaps_mm, touch_odds = np.array(touches).T
    slope = float(overlaps_mm @ touch_odds / (overlaps_mm @ overlaps_mm))
    return ReaderErrors(
        [len(found) / max(len(group), 1) for found, group in zip(seen, winks, strict=True)],
        [sum(disc.size != wink["size"] for disc, wink in group) / max(len(group), 1) for group in seen],
        [_quantiles([disc.odds for disc, _ in group]) for group in seen],
        [_quantiles([_offset_mm(disc, wink) for disc, wink in group]) for group in seen],
        len(phantoms) / piled,
        _quantiles(phantoms),
        _quantiles(orders),
        slope,
        _quantiles(touch_odds - slope * overlaps_mm),
    )


def _laid_over(discs: list[Disc], winks: list[Truth], observation: Observation) -> list[Truth]:
    """With where each would be seen, since a calibration is a little out and may be of either end."""
    places, pot_mm = np.array([wink["mm"] for wink in winks]).reshape(-1, 2), observation.pot.base_mm

    def at(places_mm: Any) -> list[Truth]:
        return [wink | {"seen_mm": mm} for wink, mm in zip(winks, places_mm.tolist(), strict=True)]

    found = max((_matched(discs, at(pot_mm + end * places)) for end in (1, -1)), key=len)
    true_mm = np.array([(0, 0, 1), *((*wink["mm"], 1) for wink in found.values())])
    affine = np.linalg.lstsq(true_mm, np.array([pot_mm, *(disc.mm for disc in found)]))[0]
    return at(places @ affine[:2] + affine[2])


def _offset_mm(disc: Disc, wink: Truth) -> float:
    return math.dist(disc.mm, wink["seen_mm"])


def _matched(discs: list[Disc], winks: list[Truth]) -> dict[Disc, Truth]:
    near = [(_offset_mm(disc, wink), disc, wink) for disc in discs for wink in winks if disc.colour == wink["colour"]]
    matches: dict[Disc, Truth] = {}
    for offset_mm, disc, wink in sorted(near, key=lambda each: each[0]):
        if offset_mm < disc.size.radius_mm and disc not in matches and wink not in matches.values():
            matches[disc] = wink
    return matches


def _quantiles(values: Iterable[float]) -> list[float]:
    return [float(each) for each in np.quantile(list(values) or [0.0], _QUANTILES)]
