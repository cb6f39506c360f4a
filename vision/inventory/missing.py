"""The odds that a missing wink is potted, or in each of the places where it could hide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from winkeye.rules.equipment import Colour
from winkeye.rules.position import FULL_SET, Squop, State, Wink
from winkeye.vision.inventory.hiding import Cover, HidingPlace
from winkeye.vision.inventory.questions import named
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.pot.contents import PotContents

# What is less likely than this is not asked about.
NEGLIGIBLE = 0.009
# The same, among what is left once a person has counted the pot.
NEGLIGIBLE_AFTER_LOOKING = 0.018
# The share of potted winks that don't show though the floor is in view and looks bare. In renders, none of 64 pots
# that held winks looked so.
_UNSEEN_IN_PLAIN_VIEW = 0.01
# An unsure glimpse of this size doubles the odds of its colour.
_HINT_MM2 = 25.0


@dataclass(frozen=True)
class Whereabouts:
    """One place where a wink may be."""

    words: str
    wink: Wink
    squops: tuple[Squop, ...]
    likelihood: float


@dataclass(frozen=True)
class Absentee:
    wink: Wink
    places: tuple[Whereabouts, ...]
    """The likeliest first, and one for each state that it could have."""

    @property
    def elsewhere(self) -> list[Whereabouts]:
        """Other than in the pot."""
        return [place for place in self.places if place.wink.state is not State.POTTED]

    def likelihood(self, state: State) -> float:
        return sum(place.likelihood for place in self.places if place.wink.state is state)


def supposed(wink: Wink, state: State) -> Wink:
    return replace(wink, state=state, seen=False, mm=None, pixel=None)


def potted_chance(contents: PotContents, colour: Colour, missing: int) -> float:
    """The odds that a wink is in the pot without showing, against its lying in the open."""
    seen = [glimpse.colour for glimpse in contents.glimpses if glimpse.area_mm2 > _HINT_MM2]
    covered = sum(glimpse.area_mm2 for glimpse in contents.glimpses if glimpse.colour in seen) / 600 + 0.1 * max(
        len(seen) - 1, 0
    )
    # A wink in the pot lies over its middle, so a part of the floor is enough to show it.
    out_of_sight = max(1 - contents.floor_seen / 0.65, 0)
    unseen = min(covered + 0.5 * (colour in seen) + out_of_sight + _UNSEEN_IN_PLAIN_VIEW, 0.95)
    # The more winks are missing, the fuller the pot probably is. Where none is seen, a game may well have none potted.
    potted = len(seen) + missing
    odds = unseen * (potted + 1) / max(len(FULL_SET) - potted, 1) * (0.9 if seen else 0.6)
    return odds * (
        1 + sum(one.area_mm2 for one in contents.glimpses if one.colour is colour and not one.sure) / _HINT_MM2
    )


def absentee(wink: Wink, in_pot: float, elsewhere: Sequence[Whereabouts]) -> Absentee:
    """From odds for the pot and for each other place, the likeliest first."""
    by_state = {State.POTTED: Whereabouts("in the pot", supposed(wink, State.POTTED), (), in_pot)}
    for place in elsewhere:
        best = by_state.get(place.wink.state)
        by_state[place.wink.state] = replace(best, likelihood=best.likelihood + place.likelihood) if best else place
    total = sum(place.likelihood for place in by_state.values())
    places = [replace(place, likelihood=place.likelihood / total) for place in by_state.values()]
    # Once a person has looked in the pot and it isn't there, the other places are that much likelier.
    on_mat = 1 - in_pot / total
    least = min(NEGLIGIBLE_AFTER_LOOKING * on_mat, NEGLIGIBLE) if on_mat > NEGLIGIBLE else NEGLIGIBLE
    kept = (place for place in places if place.likelihood > (least if place.wink.in_play else NEGLIGIBLE))
    return Absentee(wink, tuple(sorted(kept, key=lambda place: -place.likelihood)))


def whereabouts(wink: Wink, place: HidingPlace, wink_of: Callable[[Sighting], Wink | None]) -> Whereabouts:
    if place.under and (over := wink_of(place.under)):
        squop = Squop(over.id, wink.id)
        return Whereabouts(f"under {named(over)}", supposed(wink, State.SQUOPPED), (squop,), place.chance)
    words, state = {
        Cover.CORNER: ("unplayed, in its corner", State.UNPLAYED),
        Cover.POT: ("free, behind the pot", State.FREE),
        Cover.SQUIDGER: ("free, under a squidger", State.FREE),
        Cover.GLARE: ("free, with its colour lost in glare", State.FREE),
        Cover.FRAME: ("out of the picture", State.UNSEEN),
        Cover.HAND: ("behind a hand or something else", State.UNSEEN),
    }.get(place.cover, ("free, on the mat", State.FREE))
    return Whereabouts(words, supposed(wink, state), (), place.chance)
