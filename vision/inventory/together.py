"""Several photos of one position as one body of evidence.

They share their light and their hidden winks, so their odds aren't simply multiplied. Each place is judged by the photo
that shows it best, and the others count for less.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.rules.equipment import WINK_THICKNESS_MM, Size
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.evidence import SORTS, Candidate, Evidence, HidingPlace, InPot, Pair
from winkeye.vision.inventory.hiding import Cover
from winkeye.vision.inventory.registering import places_of, registered
from winkeye.vision.inventory.weighing import WeighedScene, rounded
from winkeye.vision.mat.top_view import Window

# The power to which the odds from a worse view are raised.
_LESSER_VIEW = 0.4
# The weight that a photo gives to a disc, or a squop, that it has a clear view of and doesn't show.
_NOT_SHOWN = 0.01
# A disc with this weight is plainly there, and no other photo has bare felt for this far round it.
_PLAIN, _BARE_MM = 200.0, 25.0


@dataclass(frozen=True, eq=False)
class _View:
    weighed: WeighedScene
    turn: complex
    shift: complex
    numbers: list[int]
    """Of each of its candidates, among those of all the photos."""

    def sharpness(self, place: complex) -> float:
        """Pixels to the millimetre at a place of the first photo's, or 0 if that is out of sight."""
        scene, (mm, window) = self.weighed.scene, self._round(place, Size.SMALL.radius_mm / 2)
        return 0.0 if scene.blind_in(window).any() else scene.survey.calibration.px_per_mm(mm)

    def shows_bare_felt(self, place: complex) -> bool:
        scene, (_, window) = self.weighed.scene, self._round(place, _BARE_MM)
        return not (scene.blind_in(window) | window.resample_mask(scene.survey.things, scene.survey.window)).any()

    def _round(self, place: complex, reach_mm: float) -> tuple[Points, Window]:
        pot, own = self.weighed.scene.pot, (place - self.shift) / self.turn
        mm = np.array([own.real, own.imag]) + (pot.base_mm if pot else 0)
        return mm, Window.spanning(mm - reach_mm, mm + reach_mm, 0.5)


def combined(photos: Sequence[WeighedScene], names: Sequence[str]) -> Evidence:
    if len(photos) == 1:
        return photos[0].evidence
    views, discs = _laid_over(photos, names)
    places = places_of(discs)
    sharpness = np.array([[view.sharpness(place) for place in places] for view in views]).reshape(len(views), -1)
    # A disc that a photo found is in its sight.
    for row, view in zip(sharpness, views, strict=True):
        row[view.numbers] += 1e-3
    _check_one_position(views, discs, names)
    powers = np.where(sharpness == sharpness.max(axis=0), 1, _LESSER_VIEW) * (sharpness > 0)
    candidates = tuple(_candidate(views, number, disc, powers[:, number]) for number, disc in enumerate(discs))
    return Evidence(candidates, tuple(_pairs(views, sharpness)), tuple(_hiding_places(views)), _pot(views))


def _laid_over(photos: Sequence[WeighedScene], names: Sequence[str]) -> tuple[list[_View], list[Candidate]]:
    first, discs = photos[0].scene, list(photos[0].evidence.candidates)
    views = [_View(photos[0], 1, 0, list(range(len(discs))))]
    for photo, name in zip(photos, names, strict=True):
        if photo.scene.pot is None:
            remedy = "Photos are laid over each other by the pot, so get it into each one."
            raise WinkeyeError("different_positions", f"The pot can't be seen in {name}. {remedy}")
    assert first.pot
    for photo in photos[1:]:
        (turn, shift), matches = registered(discs, photo.evidence.candidates)
        numbers = []
        for number, each in enumerate(photo.evidence.candidates):
            numbers.append(matches.get(number, len(discs)))
            if number not in matches:
                place = turn * complex(*each.mm or ()) + shift
                mm = np.array([place.real, place.imag])
                x, y = (
                    first.survey.calibration.to_pixels(mm + first.pot.base_mm, WINK_THICKNESS_MM)[0].round(2).tolist()
                )
                discs.append(replace(each, mm=(round(place.real, 2), round(place.imag, 2)), pixel=(x, y)))
        views.append(_View(photo, turn, shift, numbers))
    return views, discs


def _check_one_position(views: Sequence[_View], discs: Sequence[Candidate], names: Sequence[str]) -> None:
    places = places_of(discs)
    for view, name in zip(views, names, strict=True):
        for number, each in zip(view.numbers, view.weighed.evidence.candidates, strict=True):
            for other, other_name in zip(views, names, strict=True) if sum(each.weights) > _PLAIN else ():
                is_bare = abs(places[other.numbers] - places[number]).min(initial=np.inf) > _BARE_MM
                if is_bare and other.shows_bare_felt(places[number]):
                    colour, size = SORTS[int(np.argmax(each.weights))]
                    raise WinkeyeError(
                        "different_positions",
                        f"{name} has a {size} {colour} where {other_name} has bare felt, so they show different "
                        "positions. Take both photos before any wink is moved, or score one of them alone.",
                    )


def _candidate(views: Sequence[_View], number: int, disc: Candidate, powers: Points) -> Candidate:
    seen = [v.weighed.evidence.candidates[v.numbers.index(number)] if number in v.numbers else None for v in views]
    weights = np.array([each.weights if each else np.zeros(len(SORTS)) for each in seen])
    pooled = (np.maximum(weights, _NOT_SHOWN) ** powers[:, None]).prod(axis=0) * weights.any(axis=0)
    with_edges = (each for each, view in zip(seen, views, strict=True) if view.weighed.scene.survey.calibration.mat)
    return replace(disc, weights=rounded(pooled.clip(0, 1e8)), unplayed=next(filter(None, with_edges), disc).unplayed)


def _pairs(views: Sequence[_View], sharpness: Points) -> Iterator[Pair]:
    judged: dict[tuple[int, int], dict[int, Pair]] = defaultdict(dict)
    for row, view in enumerate(views):
        for pair in view.weighed.evidence.pairs:
            first, second = view.numbers[pair.first], view.numbers[pair.second]
            over, under, apart = pair.chances
            chances = (over, under, apart) if first < second else (under, over, apart)
            ends = min(first, second), max(first, second)
            judged[ends][row] = Pair(*ends, chances, pair.overlap_mm, pair.error_mm)
    for ends, pairs in judged.items():
        rows = [row for row, view in enumerate(views) if set(ends) <= set(view.numbers)]
        rows.sort(key=lambda row: -sharpness[row, list(ends)].min())
        said = np.array([pairs[row].chances if row in pairs else (_NOT_SHOWN, _NOT_SHOWN, 1) for row in rows])
        yield replace(next(pairs[row] for row in rows if row in pairs), chances=_pooled(said))


def _hiding_places(views: Sequence[_View]) -> Iterator[HidingPlace]:
    """What hides a wink from one photo, such as the pot or the frame, hides it only if it does from them all."""
    everywhere: list[dict[tuple[Cover, object], HidingPlace]] = []
    for view in views:
        everywhere.append({})
        for spot, place in zip(view.weighed.spots, view.weighed.evidence.places, strict=True):
            if spot.mm is None:
                everywhere[-1][spot.cover, place.state] = place
                continue
            at = view.turn * complex(*view.weighed.scene.from_pot(spot.mm)) + view.shift
            if max(views, key=lambda other: other.sharpness(at) + 1e-3 * (other is view)) is view:
                under, on = (None if each is None else view.numbers[each] for each in (place.under, place.on))
                yield replace(place, under=under, on=on)
    # A close-up has no say in what a photo of the whole mat hides elsewhere.
    whole = [each for each, view in zip(everywhere, views, strict=True) if view.weighed.scene.survey.calibration.mat]
    for key, place in (whole or everywhere)[0].items():
        others = everywhere if key[0] is Cover.POT else whole or everywhere
        weights = np.array([each[key].weights if key in each else np.zeros(len(SORTS)) for each in others])
        yield replace(place, weights=rounded(weights.min(axis=0)))


def _pot(views: Sequence[_View]) -> tuple[InPot, ...]:
    def sight_of_the_floor(view: _View) -> float:
        scene = view.weighed.scene
        return (scene.in_pot.floor_seen if scene.in_pot else 0) * math.sqrt(scene.survey.calibration.px_per_mm())

    pots = [view.weighed.evidence.pot for view in sorted(views, key=sight_of_the_floor, reverse=True)]
    return tuple(
        InPot(_pooled(np.array([pot[colour].chances for pot in pots])), first.pixel, pots[0][colour].area_mm2)
        for colour, first in enumerate(views[0].weighed.evidence.pot)
    )


def _pooled(chances: Points) -> tuple[float, ...]:
    """A row for each view, the best first."""
    pooled = chances[0] * (chances[1:] ** _LESSER_VIEW).prod(axis=0) + 1e-12
    return rounded(pooled / pooled.sum())
