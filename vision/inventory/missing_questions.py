"""The questions about winks that weren't seen. The first answer of each choice is the best guess."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from winkeye.readings.labels import whereabouts_label
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import NONE_OF_THESE, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.position import Position, Squop, State, Wink
from winkeye.rules.scoring import TIDDLIES_FOR
from winkeye.vision.inventory.missing import NEGLIGIBLE, NEGLIGIBLE_AFTER_LOOKING, Absentee, Whereabouts, supposed
from winkeye.vision.inventory.questions import named

# A hurried player reads no more than this.
_MOST_ANSWERS = 4
_WORTH_OFFERING = 0.03
# Of the winks that a picture leaves out.
_SHARES_OUT_OF_VIEW = {State.FREE: 0.5, State.UNPLAYED: 0.35, State.SQUOPPED: 0.15}
# A colour's sixth potted wink ends the game, and most games end otherwise.
_POT_OUT = 0.2


@dataclass(frozen=True)
class _Way:
    """A place for each of a colour's absentees."""

    places: tuple[Whereabouts, ...]
    likelihood: float

    @property
    def outside(self) -> list[Whereabouts]:
        return [place for place in self.places if place.wink.state is not State.POTTED]

    @property
    def words(self) -> str:
        return self.outside[0].words if len(self.outside) == 1 else whereabouts_label(p.wink for p in self.outside)


def missing_doubts(absentees: Sequence[Absentee], position: Position, is_close_up: bool) -> list[Doubt]:
    """`position` has each absentee in its likeliest place.

    An unlikely answer is left to "None of these", unless that would make the score or the counts seem certain.
    """
    brief, full = (_doubts(absentees, position, is_close_up, least) for least in (_WORTH_OFFERING, NEGLIGIBLE))
    sureness = {(one.certain, one.score_certain) for one in (Reading(position, tuple(each)) for each in (brief, full))}
    return brief if len(sureness) == 1 else full


def _doubts(absentees: Sequence[Absentee], position: Position, is_close_up: bool, least: float) -> list[Doubt]:
    one_by_one, hidden, choices = [], [], {}
    for colour in Colour:
        mine = [one for one in absentees if one.wink.colour is colour]
        if any(one.likelihood(State.UNSEEN) > _WORTH_OFFERING for one in mine):
            one_by_one += mine
        elif not any(one.likelihood(State.POTTED) for one in mine):
            hidden += [
                _hidden_doubt(one) for one in mine if len({TIDDLIES_FOR.get(p.wink.state, 0) for p in one.places}) > 1
            ]
        else:
            choices[colour] = Choice((*_counts(mine, position, least), NONE_OF_THESE), colour.capitalize())
    doubts = [*hidden, *([_out_of_view_doubt(one_by_one, position, is_close_up)] if one_by_one else [])]
    # A player who looks in the pot for one colour may as well check those that were only deduced.
    if any(len(choice.answers) > 2 or choice.answers[0].then for choice in choices.values()):
        *others, last = choices
        listed = " and ".join(filter(None, (", ".join(others), last)))
        message = f"How many {listed} winks are in the pot? Some that can't be seen might be hidden on the mat instead."
        asked = tuple(one.wink.id for one in absentees if one.wink.colour in choices)
        doubts.append(Doubt(DoubtKind.POT, asked, message, tuple(choices.values())))
    return doubts


def _answer(label: str, places: Sequence[Whereabouts], likelihood: float) -> Answer:
    squops = tuple(squop for place in places for squop in place.squops)
    return Answer(label, tuple(place.wink for place in places), squops, likelihood=likelihood)


def _hidden_doubt(one: Absentee) -> Doubt:
    answers = (_answer(place.words.capitalize(), [place], place.likelihood) for place in one.places)
    message = f"A {named(one.wink)} can't be seen, and the pot looks empty. Where is it?"
    return Doubt(DoubtKind.HIDDEN, (one.wink.id,), message, (Choice((*answers, NONE_OF_THESE)),))


def _counts(mine: Sequence[Absentee], position: Position, least: float) -> list[Answer]:
    """An answer for each likely number of a colour in the pot: the best guess, and then from the most to the fewest."""
    potted = {wink.id for wink in position.winks_of(mine[0].wink.colour) if wink.state is State.POTTED}
    surely = len(potted - {one.wink.id for one in mine})
    ways: dict[int, list[_Way]] = {}
    for way in _ways(mine):
        count = surely + len(mine) - len(way.outside)
        likelihood = way.likelihood * (_POT_OUT if count == WINKS_PER_COLOUR else 1)
        ways.setdefault(count, []).append(replace(way, likelihood=likelihood))
    odds = {count: sum(way.likelihood for way in alike) for count, alike in ways.items()}
    chances = {count: each / sum(odds.values()) for count, each in odds.items()}
    best, *others = sorted(ways, key=lambda count: -ways[count][0].likelihood)[:_MOST_ANSWERS]
    offered = best, *sorted((count for count in others if chances[count] > least), reverse=True)
    likely = {count: _likely(ways[count]) for count in offered}
    if sum(map(len, likely.values())) > _MOST_ANSWERS:
        return [_asking_where(count, likely[count], chances[count]) for count in offered]
    return [_saying_where(count, way, chances[count]) for count in offered for way in likely[count]]


def _ways(mine: Sequence[Absentee]) -> list[_Way]:
    """The likeliest first. Squopped or not played, a wink is worth nothing, so nobody is asked which."""
    every = (_Way(places, prod(p.likelihood for p in places)) for places in product(*(one.places for one in mine)))
    by_worth: dict[tuple[State, ...], _Way] = {}
    for way in sorted(every, key=lambda way: -way.likelihood):
        worth = tuple(sorted(State.SQUOPPED if p.wink.state is State.UNPLAYED else p.wink.state for p in way.places))
        best = by_worth.get(worth)
        by_worth[worth] = replace(best, likelihood=best.likelihood + way.likelihood) if best else way
    return sorted(by_worth.values(), key=lambda way: -way.likelihood)


def _likely(ways: Sequence[_Way]) -> list[_Way]:
    """Those worth offering once the pot has been counted, each with its share of that count's likelihood."""
    total = sum(way.likelihood for way in ways)
    shares = (replace(way, likelihood=way.likelihood / total) for way in ways[:_MOST_ANSWERS])
    return [way for way in shares if way.likelihood > NEGLIGIBLE_AFTER_LOOKING]


def _saying_where(count: int, way: _Way, chance: float) -> Answer:
    words = f"one is {way.words}" if len(way.outside) == 1 else way.words
    return _answer(f"{count} ({words})" if words else str(count), way.places, chance * way.likelihood)


def _asking_where(count: int, ways: Sequence[_Way], chance: float) -> Answer:
    """Counting the pot mustn't make a fact of a guess at where the rest are, so that is asked next."""
    best, *others = ways
    if not others:
        return _saying_where(count, best, chance)
    # The count doesn't say which of them are the potted ones, so that may differ from one way to the next.
    unsure = {place.wink.id for way in ways for place in way.outside}
    answers = (
        _answer(way.words.capitalize(), [place for place in way.places if place.wink.id in unsure], way.likelihood)
        for way in ways
    )
    colour, is_one = best.places[0].wink.colour, len(best.outside) == 1
    label = f"Where is the {colour} that can't be seen?" if is_one else f"Where are the {colour}s that can't be seen?"
    return replace(_answer(str(count), best.places, chance), then=(Choice((*answers, NONE_OF_THESE), label),))


def _out_of_view_doubt(absentees: Sequence[Absentee], position: Position, is_close_up: bool) -> Doubt:
    in_play = [wink for wink in position.winks if wink.in_play and wink.mm]
    outermost = max(in_play, key=lambda wink: abs(complex(*wink.mm or ())), default=None)
    choices = tuple(_state_choice(one, outermost, is_close_up) for one in absentees)
    message = "The picture doesn't show these winks. Is each potted, free, squopped or not played?"
    return Doubt(DoubtKind.OUT_OF_VIEW, tuple(one.wink.id for one in absentees), message, choices)


def _state_choice(one: Absentee, outermost: Wink | None, is_close_up: bool) -> Choice:
    """A squop needs a wink on top. Where that is out of view too, the nearest to being so stands in for it."""
    known, unseen = {place.wink.state: place for place in one.places}, one.likelihood(State.UNSEEN)
    answers = []
    for state in (State.POTTED, State.FREE, State.SQUOPPED, State.UNPLAYED):
        wink = supposed(one.wink, state)
        is_under = state is State.SQUOPPED and outermost and outermost.id != wink.id
        squops = (Squop(outermost.id, wink.id),) if outermost and is_under else ()
        place = known.get(state, Whereabouts("", wink, squops, 0.0))
        likelihood = place.likelihood + unseen * _SHARES_OUT_OF_VIEW.get(state, 0)
        if likelihood and (place.squops or state is not State.SQUOPPED):
            answers.append(_answer(whereabouts_label([wink]).removeprefix("1 ").capitalize(), [place], likelihood))
    best = max(answers, key=lambda answer: answer.likelihood)
    if unseen > 0.5 and not is_close_up:
        # A hurried tap on the best guess mustn't turn what is behind an arm into a fact.
        best = _answer("I can't tell", [known[State.UNSEEN]], 0.0)
    ordered = (best, *(answer for answer in answers if answer is not best), NONE_OF_THESE)
    return Choice(ordered, named(one.wink).capitalize())
