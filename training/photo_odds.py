"""Fits the reader's odds, on pictures with their truth beside them: python -m training.photo_odds JPEG..."""

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, special

from winkeye.calibration.geometry import Points
from winkeye.rules.equipment import Colour, Size
from winkeye.rules.evidence import SORTS
from winkeye.rules.position import State
from winkeye.vision.decode import decode_photo
from winkeye.vision.inventory import odds
from winkeye.vision.inventory.hiding import Cover, Spot, hiding_spots
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.piles.seen_winks import SeenWink
from winkeye.vision.pipeline import scene_in

ODDS = Path(__file__).parents[1] / "vision" / "model" / "odds.json"
# The prior on each weight is a normal with this deviation. In cross-validation the pot does best with the second.
_DEVIATION, _POTS_DEVIATION = 3.0, 5.0
# A wink is in a hiding place if it lies within this of it. Each rate starts from this many winks' worth of 1.
_NEAR_MM, _PRIOR_WINKS = 60.0, 1.0

Truth = dict[str, Any]


@dataclass
class Examples:
    rows: dict[str, list[tuple[odds.Features, int]]] = field(default_factory=lambda: defaultdict(list))
    expected: Points = field(default_factory=lambda: np.zeros(len(Cover)))
    """How many winks each cover would hide, at a rate of 1."""
    hidden: list[Points] = field(default_factory=list)
    """For each wink that wasn't found, its chance of being under each cover at that rate."""

    def add(self, scene: Scene, truth: Truth) -> None:
        outside = [wink for wink in truth["winks"] if wink["state"] != "potted"]
        found = _matched(scene.winks, outside)
        unfound = [wink for wink in outside if wink not in found.values()]
        hinted = _matched((hint.wink for pile in scene.piles for hint in pile.hints), unfound)
        squops = {(each["over"], each["under"]) for each in truth["squops"]}
        ids, on_top = {wink["id"] for wink in found.values()}, set()
        for pile in scene.piles:
            self.rows["hint"] += [(odds.of_a_hint(each.wink, pile, scene), each.wink in hinted) for each in pile.hints]
            on_mat = (seen for seen in pile.winks if odds.outside_the_pot(seen, scene) > 0)
            self.rows["disc"] += [(odds.of_a_disc(seen, pile, scene), seen in found) for seen in on_mat]
            self.rows["size"] += [(odds.of_a_size(w), found[w]["size"] == w.size) for w in pile.winks if w in found]
            for seen in (seen for seen in pile.winks if seen in found and found[seen]["state"] != "unplayed"):
                covers = {over for over, under in squops if under == found[seen]["id"]}
                self.rows["cover"].append((odds.of_a_cover(seen, pile, scene), bool(covers and not covers & ids)))
                on_top |= set() if covers & ids else covers
            # A disc that lies over two winks of its colour could be either, so it says nothing of how pairs are judged.
            plain = {seen for seen in pile.winks if seen in found and not _matched([seen], unfound)}
            for contact in (each for each in pile.contacts if each.over in plain and each.under in plain):
                pair = found[contact.over]["id"], found[contact.under]["id"]
                if "unplayed" not in (found[contact.over]["state"], found[contact.under]["state"]):
                    touches = pair in squops or pair[::-1] in squops
                    self.rows["touch"].append((odds.of_a_touch(contact, pile), touches))
                    self.rows["order"] += [(odds.of_an_order(contact, pile), pair in squops)] * touches
        for colour in Colour:
            potted = sum((wink["colour"], wink["state"]) == (colour, "potted") for wink in truth["winks"])
            self.rows["pot"].append((odds.of_the_pot(scene, colour), min(potted, odds.MOST_TOLD_APART)))
        spots = list(hiding_spots(scene))
        for wink in outside:
            self.expected += _by_cover(spots, wink)
            if wink in unfound and wink not in hinted.values() and wink["id"] not in on_top:
                self.hidden.append(_by_cover([spot for spot in spots if _could_hold(spot, wink, scene)], wink))

    def fitted(self) -> dict[str, Points]:
        binary = {name: _regression(rows, _DEVIATION)[1] for name, rows in self.rows.items() if name != "pot"}
        return binary | {"pot": _regression(self.rows["pot"], _POTS_DEVIATION), "hiding": self._rates()}

    def _rates(self) -> Points:
        """By expectation and maximisation, since a wink may suit several covers."""
        rates, hidden = np.ones(len(Cover)), np.array(self.hidden).reshape(-1, len(Cover))
        for _ in range(50):
            shares = hidden * rates / (hidden @ rates + 1e-12)[:, None]
            rates = (shares.sum(axis=0) + _PRIOR_WINKS) / (self.expected + _PRIOR_WINKS)
        return rates


def _matched(seen_winks: Iterable[SeenWink], winks: list[Truth]) -> dict[SeenWink, Truth]:
    """A disc of the wrong size is still that wink."""
    near = (
        (math.dist(seen.pixel, wink["pixel"]) / wink["radius_px"] + 0.1 * (wink["size"] != seen.size), seen, wink)
        for seen in seen_winks
        for wink in winks
        if wink["colour"] == seen.colour and wink.get("pixel")
    )
    matches: dict[SeenWink, Truth] = {}
    for radii, seen, wink in sorted(near, key=lambda each: each[0]):
        if radii < 0.8 and seen not in matches and wink not in matches.values():
            matches[seen] = wink
    return matches


def _by_cover(spots: list[Spot], wink: Truth) -> Points:
    sort = SORTS.index((Colour(wink["colour"]), Size(wink["size"])))
    return np.array([sum(spot.weights[sort] for spot in spots if spot.cover is cover) for cover in Cover])


def _could_hold(spot: Spot, wink: Truth, scene: Scene) -> bool:
    survey, is_as_much = scene.survey, (spot.state is State.FREE) == (wink["state"] == "free")
    mm = survey.calibration.to_mm(wink["pixel"])[0] if wink.get("pixel") else np.full(2, 1e4)
    is_out_of_view = not survey.window.share(survey.shown & ~scene.hidden, mm, Size.SMALL.radius_mm) > 0.5
    if spot.is_blind or is_out_of_view:
        return is_as_much and spot.is_blind and is_out_of_view
    at_mm = scene.pot.rim_mm if spot.cover is Cover.POT and scene.pot else spot.mm
    return is_as_much and (at_mm is None or math.dist(at_mm, mm) < _NEAR_MM)


def _regression(rows: list[tuple[odds.Features, int]], deviation: float) -> Points:
    """Multinomial and logistic, with a row of weights for each outcome. The first row is 0."""
    features, outcomes = np.array([row[0] for row in rows], float), np.array([row[1] for row in rows], int)
    wanted = np.eye(max(outcomes.max(), 1) + 1)[outcomes]

    def whole(flat: Points) -> Points:
        return np.vstack([np.zeros(features.shape[1]), flat.reshape(-1, features.shape[1])])

    def loss(flat: Points) -> tuple[float, Points]:
        logs = special.log_softmax(features @ whole(flat).T, axis=1)
        gradient = ((np.exp(logs) - wanted).T @ features)[1:].ravel() + flat / deviation**2
        return float(-(wanted * logs).sum() + flat @ flat / (2 * deviation**2)), gradient

    return whole(optimize.minimize(loss, np.zeros((wanted.shape[1] - 1) * features.shape[1]), jac=True).x)


def save(examples: Examples, path: Path) -> None:
    lines = (f' "{name}": {json.dumps(each.round(3).tolist())}' for name, each in sorted(examples.fitted().items()))
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, default=ODDS)
    asked, examples = parser.parse_args(), Examples()
    for path in asked.pictures:
        truth = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        examples.add(scene_in(decode_photo(path, path.name), path.name), truth)
    save(examples, asked.out)


if __name__ == "__main__":
    main()
