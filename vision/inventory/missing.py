"""The odds that a missing wink is potted or hidden, and the questions that settle it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import Colour
from winkeye.rules.position import FULL_SET, Squop, State, Wink
from winkeye.vision.inventory.hiding import Cover, HidingPlace
from winkeye.vision.inventory.questions import named
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.pot.contents import PotContents

# The odds that a wink is potted though the pot's floor looks bare.
_IN_PLAIN_VIEW = 0.0003
# That a wink lies in the open and was missed all the same, as under glare.
_OVERLOOKED = 0.0002
# A second wink of a colour is offered as hidden only if it is at least this likely to be.
_WORTH_ASKING = 0.06


@dataclass(frozen=True)
class Whereabouts:
    """One place where a wink may be, other than in the pot."""

    words: str
    wink: Wink
    squops: tuple[Squop, ...]
    chance: float


@dataclass(frozen=True)
class Absentee:
    wink: Wink
    potted_chance: float
    elsewhere: tuple[Whereabouts, ...]
    """The likeliest first, and one for each thing that it could be worth."""

    @property
    def potted(self) -> Wink:
        return replace(self.wink, state=State.POTTED, seen=False, mm=None, pixel=None)

    @property
    def may_be_out_of_view(self) -> bool:
        return any(place.wink.state is State.UNSEEN for place in self.elsewhere)

    @property
    def outside_likelihood(self) -> float:
        outside = sum(place.chance for place in self.elsewhere)
        return outside / (outside + self.potted_chance)


def potted_chance(contents: PotContents, colour: Colour, missing: int) -> float:
    """The odds that a wink is in the pot without showing, against its lying in the open."""
    seen = [glimpse.colour for glimpse in contents.glimpses]
    if not seen and colour is not contents.camouflaged and contents.floor_seen > 0.65:
        return _IN_PLAIN_VIEW
    # The more winks are missing, the fuller the pot probably is, and the more of them cover each other.
    potted = len(seen) + missing
    covered = sum(max(glimpse.area_mm2, 150) for glimpse in contents.glimpses) / 900 + 0.1 * max(len(seen) - 1, 0)
    blends_in = (
        0.5 if colour in seen or (colour is contents.camouflaged and seen) else 0.3 * (colour is contents.camouflaged)
    )
    unseen = min(covered + blends_in + 1 - contents.floor_seen, 0.9)
    # Where none is seen, a game is as likely as not to have none potted.
    return unseen * (potted + 1) / max(len(FULL_SET) - potted, 1) * (1 if seen else 0.3 + blends_in)


def absentee(
    wink: Wink, in_pot: float, places: Sequence[HidingPlace], wink_of: Callable[[Sighting], Wink | None]
) -> Absentee:
    by_state: dict[State, Whereabouts] = {}
    for place in places:
        if (found := _whereabouts(wink, place, wink_of)) is not None:
            best = by_state.get(found.wink.state)
            by_state[found.wink.state] = replace(best, chance=best.chance + found.chance) if best else found
    if in_pot <= _IN_PLAIN_VIEW and State.FREE not in by_state:
        by_state[State.FREE] = Whereabouts("lying free", replace(wink, state=State.FREE), (), _OVERLOOKED)
    return Absentee(wink, in_pot, tuple(sorted(by_state.values(), key=lambda found: -found.chance)))


def _whereabouts(wink: Wink, place: HidingPlace, wink_of: Callable[[Sighting], Wink | None]) -> Whereabouts | None:
    if place.under:
        over = wink_of(place.under)
        hidden = replace(wink, state=State.SQUOPPED)
        return Whereabouts(f"under {named(over)}", hidden, (Squop(over.id, wink.id),), place.chance) if over else None
    words, state = {
        Cover.CORNER: ("unplayed, in its corner", State.UNPLAYED),
        Cover.POT: ("free, behind the pot", State.FREE),
        Cover.THING: ("free, under a squidger or something else on the mat", State.FREE),
        Cover.FRAME: ("out of the picture", State.UNSEEN),
        Cover.GLARE: ("free, with its colour lost in glare", State.FREE),
        Cover.HAND: ("behind a hand or arm", State.UNSEEN),
    }[place.cover]
    return Whereabouts(words, replace(wink, state=state), (), place.chance)


def missing_doubts(absentees: Sequence[Absentee], potted: Sequence[Wink]) -> list[Doubt]:
    """The first answer of each choice is the best guess. `potted` are the winks that are surely in the pot."""
    doubts, choices, asked = [], [], []
    for colour in Colour:
        mine = sorted((one for one in absentees if one.wink.colour is colour), key=lambda one: -one.outside_likelihood)
        if mine and all(one.potted_chance <= _IN_PLAIN_VIEW and one.outside_likelihood > 0.9 for one in mine):
            doubts += [_hidden_doubt(one) for one in mine if len(one.elsewhere) > 1]
        elif mine:
            answers = _counts(mine, sum(wink.colour is colour for wink in potted))
            choices.append(Choice(answers, colour.capitalize()))
            asked += [one.wink.id for one in mine]
    if choices:
        colours = [choice.label.lower() for choice in choices]
        listed = " and ".join(filter(None, (", ".join(colours[:-1]), colours[-1])))
        message = f"How many {listed} winks are in the pot? Some that can't be seen might be hidden on the mat instead."
        doubts.append(Doubt(DoubtKind.POT, tuple(asked), message, tuple(choices)))
    return doubts


def _hidden_doubt(one: Absentee) -> Doubt:
    total = sum(place.chance for place in one.elsewhere)
    answers = tuple(
        Answer(place.words.capitalize(), (place.wink,), place.squops, likelihood=place.chance / total)
        for place in one.elsewhere
    )
    message = f"A {named(one.wink)} can't be seen, and the pot looks empty. Where is it?"
    return Doubt(DoubtKind.HIDDEN, (one.wink.id,), message, (Choice(answers),))


def _counts(mine: Sequence[Absentee], surely_potted: int) -> tuple[Answer, ...]:
    """An answer for each number of a colour's absentees that may be outside the pot, those likeliest to be first."""
    chances = [1.0]
    for one in mine:
        out = one.outside_likelihood
        chances = [a * (1 - out) + b * out for a, b in zip([*chances, 0.0], [0.0, *chances], strict=True)]
    answers = []
    for count, chance in enumerate(chances):
        # What hides one wink from view altogether, as a hand does, may hide a whole pile.
        if count > 1 and math.fsum(chances[count:]) < _WORTH_ASKING and not mine[count - 1].may_be_out_of_view:
            break
        inside = tuple(one.potted for one in mine[count:])
        others = [one.elsewhere[0] for one in mine[: max(count - 1, 0)]]
        label = str(surely_potted + len(inside))
        last = mine[count - 1].elsewhere if count else ()
        if not last:
            answers.append(Answer(label, inside, likelihood=chance))
        for place in last:
            places = [*others, place]
            answers.append(
                Answer(
                    f"{label} (one is {place.words})" if len(last) > 1 or place.wink.state is State.UNSEEN else label,
                    (*inside, *(place.wink for place in places)),
                    tuple(squop for place in places for squop in place.squops),
                    likelihood=chance * place.chance / sum(other.chance for other in last),
                )
            )
    return tuple(sorted(answers, key=lambda answer: -answer.likelihood))
