"""The leader's doubts: the counts on which the hypotheses disagree, and what none of them explains."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from winkeye.following import costs
from winkeye.following.beam import Beam
from winkeye.following.corners import CornerAccount
from winkeye.following.hypotheses import Hypothesis, Stage, moved_s
from winkeye.following.layout import OF_COLOUR, WINKS, Layout, Where
from winkeye.following.tracks import View
from winkeye.readings.contact_question import contact_doubt, named
from winkeye.readings.observations import Lapse
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import NONE_OF_THESE, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.movement import LEAST_MOVE_MM, distance_mm
from winkeye.rules.position import Position, State, Wink

# A count that is less likely than this to be wrong is not worth a scorer's attention. A doubt that has been raised
# stays until it is a little less likely, so that it doesn't flicker.
WORTH_ASKING, _WORTH_KEEPING = 0.06, 0.04
_MOST_ANSWERS, _WORTH_OFFERING = 4, 0.005
# A misfit that costs this much, and has lasted this long, is no slip of the reader's.
_PLAIN, _LASTING_S = 5.6, 2.0
# A wink that counts as free has nothing on it, so less excuses its not showing.
_PLAIN_IF_FREE = 1.0
# A player may hold an unplayed wink for this long.
_IN_HAND_S = 8.0
_WORDS = {
    State.POTTED: "in the pot",
    State.FREE: "free",
    State.SQUOPPED: "squopped",
    State.UNPLAYED: "not played",
    State.UNSEEN: "off the mat",
}
_WRONG_COLOURS = (
    "The corners show more winks of a colour than there can be, so the camera may be misreading colours. "
    "Check the position against the mat."
)
_NO_COLOUR = "The picture has lost its colour, so shots may be missed. Check the position against the mat."


def doubts_of(leader: Hypothesis, beam: Beam, view: View, raised: set[frozenset[str]]) -> list[Doubt]:
    """`raised` has the winks of each doubt that is open already."""
    position = leader.layout.position
    if view.latest.lapse is Lapse.NO_COLOUR:
        unpotted = tuple(wink.id for wink in position.winks if wink.state is not State.POTTED)
        return [Doubt(DoubtKind.HIDDEN, unpotted, _NO_COLOUR)]
    rivals = _rivals(leader, beam, raised)
    named_there = {wink for doubt in rivals for wink in doubt.winks}
    others = (doubt for doubt in _unexplained(leader, beam, view) if not named_there.issuperset(doubt.winks))
    return [*rivals, *_close_calls(leader.layout, raised), *others]


def asks_if_final(reading: Reading) -> bool:
    return any(doubt.kind == DoubtKind.FINAL for doubt in reading.doubts)


def final_doubt(kept: Position, now: Position | None) -> Doubt:
    answers = [Answer("Yes, the game was over", likelihood=0.8)]
    if now:
        apart = tuple((squop.over, squop.under) for squop in kept.squops)
        answers.append(Answer("No, play goes on", now.winks, now.squops, apart, likelihood=0.2))
    message = "The winks were moved by hand before the game seemed over. Was this position final?"
    return Doubt(DoubtKind.FINAL, (), message, (Choice(tuple(answers)),))


def _is_worth_asking(chance: float, winks: tuple[str, ...], raised: set[frozenset[str]]) -> bool:
    return chance > (_WORTH_KEEPING if frozenset(winks) in raised else WORTH_ASKING)


def _close_calls(layout: Layout, raised: set[frozenset[str]]) -> Iterator[Doubt]:
    """The order of two winks changes no count if both are squopped anyway, or if either would be one colour's top."""
    winks = layout.position.winks
    for pair, touch in layout.touches.items():
        order = layout.contacts[pair].order
        over, under = pair if order >= 0 else pair[::-1]
        touching, as_seen = costs.chance(touch), costs.chance(abs(order))
        chances = touching * as_seen, touching * (1 - as_seen), 1 - touching
        # The chance that each would be free, were it not for the other.
        bare = [layout.playable_chances[n] / max(1 - its, 1e-9) for n, its in ((under, chances[0]), (over, chances[1]))]
        either = bare[0] + bare[1] - (1 + (winks[over].colour is winks[under].colour)) * bare[0] * bare[1]
        differences = (0, either, bare[0]) if touch > 0 else (*bare, 0)
        wrong = sum(chance * differs for chance, differs in zip(chances, differences, strict=True))
        if _is_worth_asking(wrong, (winks[over].id, winks[under].id), raised):
            yield contact_doubt(
                winks[over], winks[under], chances, (layout.overlap_mm(pair) or 0, layout.error_mm(pair))
            )[0]


def _rivals(leader: Hypothesis, beam: Beam, raised: set[frozenset[str]]) -> list[Doubt]:
    by_counts = {leader.layout.tiddlies: (leader.layout, 0.0)}
    for each, weight in zip(beam.hypotheses, beam.weights(), strict=True):
        # If the winks are being cleared up, the counts are those from before.
        layout = next((step.layout for step in reversed(each.history) if step.stage is Stage.PLAY), leader.layout)
        best, so_far = by_counts.get(layout.tiddlies, (layout, 0.0))
        by_counts[layout.tiddlies] = best, so_far + weight
    (_, weight), *others = by_counts.values()
    mine, others = leader.layout.position, sorted(others, key=lambda each: -each[1])[: _MOST_ANSWERS - 1]
    answers = [replace(_answer(mine, each.position), likelihood=its) for each, its in others if its > _WORTH_OFFERING]
    ids = tuple(dict.fromkeys(wink.id for answer in answers for wink in answer.winks))
    if not ids or not _is_worth_asking(1 - weight, ids, raised):
        return []
    shown = Answer(_label(others[0][0].position, mine), tuple(map(mine.wink, ids)), likelihood=weight)
    shown = replace(shown, squops=tuple(squop for squop in mine.squops if {squop.over, squop.under} & shown.unplaced))
    message = "The camera can't be sure how the winks lie. Look at the mat: which is right?"
    return [Doubt(DoubtKind.HIDDEN, ids, message, (Choice((shown, *answers, NONE_OF_THESE)),))]


def _answer(mine: Position, theirs: Position) -> Answer:
    def differs(one: Wink, other: Wink) -> bool:
        return one.state is not other.state or (distance_mm(one, other) or 0) > LEAST_MOVE_MM

    winks = tuple(other for one, other in zip(mine.winks, theirs.winks, strict=True) if differs(one, other))
    pairs, ids = {(squop.over, squop.under) for squop in theirs.squops}, {wink.id for wink in winks}
    apart = tuple((squop.over, squop.under) for squop in mine.squops if (squop.over, squop.under) not in pairs)
    squops = tuple(squop for squop in theirs.squops if ids & {squop.over, squop.under})
    return Answer(_label(mine, theirs), winks, squops, apart)


def _label(other: Position, this: Position) -> str:
    """What is true of this position and not of the other, such as "Small blue is in the pot"."""
    more, fewer = (Counter((named(wink), wink.state) for wink in each.winks) for each in (this, other))
    return ", ".join(f"{name} is {_WORDS[state]}" for name, state in list(more - fewer)[:3]).capitalize()


def _unexplained(leader: Hypothesis, beam: Beam, view: View) -> Iterator[Doubt]:
    layout, winks = leader.layout, leader.layout.position.winks
    for number in layout.numbers(Where.LOST):
        wink = winks[number]
        places = (
            ("Off the mat", State.UNSEEN, 0.6),
            ("In the pot", State.POTTED, 0.3),
            ("On the mat", State.FREE, 0.1),
        )
        answers = (Answer(words, (replace(wink, state=state),), likelihood=chance) for words, state, chance in places)
        yield Doubt(
            DoubtKind.HIDDEN, (wink.id,), f"A {named(wink)} can't be seen. Where is it?", (Choice((*answers,)),)
        )
    for number, place in enumerate(layout.places):
        gone_s = place.track.gone_s if place.track and place.track.gone_s else moved_s(leader.history, number)
        most = _PLAIN if winks[number].state is State.SQUOPPED else _PLAIN_IF_FREE
        is_missed = leader.fit.misses.get(number, 0) > most and view.time_s - gone_s > _LASTING_S
        if is_missed or beam.dropped.get(number, 0) > WORTH_ASKING:
            message = f"The camera can't make out a {named(winks[number])}. Check that it is where it is drawn."
            yield Doubt(DoubtKind.HIDDEN, (winks[number].id,), message)
    if leader.fit.crowded_corners > 2 * _PLAIN:
        yield Doubt(DoubtKind.COLOUR, tuple(w.id for w in winks if w.state is not State.POTTED), _WRONG_COLOURS)
    else:
        yield from _in_corners(leader.corners, view.time_s)
    lasting = (t.disc for t, cost in leader.fit.strays.items() if cost > _PLAIN and t.seen_s - t.first_s > _LASTING_S)
    for colour, size in dict.fromkeys((disc.colour, disc.size) for disc in lasting):
        message = (
            f"There are more {size} {colour} discs on the mat than the game accounts for. Put back a wink that was "
            "knocked out of the pot, take away a disc that is no wink, or correct the position."
        )
        yield Doubt(DoubtKind.EXTRA_DISC, tuple(w.id for w in WINKS if (w.colour, w.size) == (colour, size)), message)


def _in_corners(corners: CornerAccount, now_s: float) -> Iterator[Doubt]:
    short_s = {colour: each.since_s for colour, each in corners.unexplained.items() if each.cost > _PLAIN}
    for kind, words, times_s in (
        (DoubtKind.HIDDEN, "fewer", short_s),
        (DoubtKind.EXTRA_DISC, "more", corners.surplus_s),
    ):
        for colour in (colour for colour, since_s in times_s.items() if now_s - since_s > _IN_HAND_S):
            message = f"The corner shows {words} {colour} winks than are unplayed. Check where each of them is."
            yield Doubt(kind, tuple(WINKS[number].id for number in OF_COLOUR[colour]), message)
