"""A photo's questions in words that a player can act on. Each row's first answer is the position's."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from winkeye.readings.contact_question import contact_doubt, named
from winkeye.readings.dissent import Dissent, Row
from winkeye.rules.doubts import NONE_OF_THESE, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.evidence import NO_WINK, SORTS, Relation, Topic
from winkeye.rules.position import FULL_SET, State, Wink

# A count of unseen winks that the drawing has no room for is offered from this chance up.
_WORTH_OFFERING = 0.005
_MESSAGES = {
    DoubtKind.POT: "How many of each colour are in the pot?",
    DoubtKind.BASELINE: "The marked winks lie by a baseline. Have they been played?",
    DoubtKind.OUT_OF_VIEW: "The picture doesn't show every wink. Look at the mat for the rest.",
    DoubtKind.HIDDEN: "Check these against the mat.",
}


def card(dissent: Dissent, rows: Sequence[Row], changes_points: bool, is_out_of_view: bool) -> Doubt:
    asked = [_ROWS[topic](dissent, index) for topic, index in rows]
    choices = tuple(
        _drawn_first(replace(each.choices[0], about=row), dissent) for each, row in zip(asked, rows, strict=True)
    )
    winks = tuple(dict.fromkeys(wink for each in asked for wink in each.winks if wink in FULL_SET))
    kinds = {DoubtKind(each.kind) for each in asked}
    if is_out_of_view:
        kinds = {DoubtKind.OUT_OF_VIEW}
    kind = kinds.pop() if len(kinds) == 1 else DoubtKind.HIDDEN
    if len(rows) == 1 and kind is not DoubtKind.OUT_OF_VIEW:
        message, choices = choices[0].label, (replace(choices[0], label=""),)
    else:
        message = _MESSAGES.get(kind, _MESSAGES[DoubtKind.HIDDEN])
    return Doubt(kind, winks, message, choices, changes_points=changes_points, evidence=dissent.evidence)


def _drawn_first(choice: Choice, dissent: Dissent) -> Choice:
    assert choice.about
    drawn = dissent.drawn[choice.about[0]][choice.about[1]]
    return replace(choice, answers=tuple(sorted(choice.answers, key=lambda answer: answer.value != drawn)))


def _asking(kind: DoubtKind, winks: Sequence[Wink], label: str, answers: Sequence[Answer]) -> Doubt:
    return Doubt(kind, tuple(wink.id for wink in winks), "", (Choice(tuple(answers), label),))


def _disc_of(dissent: Dissent, number: int) -> Wink:
    """One that the position leaves out borrows the id of a wink of its colour that isn't seen."""
    if drawn := dissent.discs[number]:
        return drawn
    each = dissent.evidence.candidates[number]
    colour, size = SORTS[each.weights.index(max(each.weights))]
    alike = (wink for wink in dissent.position.winks if wink.colour is colour)
    stand_in = min(alike, key=lambda wink: (wink not in dissent.supposed, wink.size is not size))
    return replace(stand_in, state=State.FREE, seen=True, mm=each.mm, pixel=each.pixel)


def _unplaced(wink: Wink, state: State) -> Wink:
    return wink if wink.state is state else replace(wink, state=state, seen=False, mm=None, pixel=None)


def _pot(dissent: Dissent, number: int) -> Doubt:
    """Any number is allowed. The winks that are least surely on the mat are the first to be potted."""
    colour, chances = list(Colour)[number], dissent.chances((Topic.POT, number), WINKS_PER_COLOUR + 1)
    sureness = {each.wink: sum(each.weights) for each in dissent.evidence.candidates}
    mine = sorted(dissent.position.winks_of(colour), key=lambda w: (w.state is not State.POTTED, sureness.get(w.id, 0)))
    drawn = dissent.position.count(colour, State.POTTED)

    def answer(count: int) -> Answer:
        states = (State.POTTED if rank < count else State.UNSEEN for rank in range(max(count, drawn)))
        return Answer(str(count), tuple(map(_unplaced, mine, states)), likelihood=chances[count], value=count)

    unseen = [wink for wink in mine if wink in dissent.supposed]
    return _asking(DoubtKind.POT, unseen, colour.capitalize(), list(map(answer, range(WINKS_PER_COLOUR + 1))))


def _disc(dissent: Dissent, number: int) -> Doubt:
    wink, chances = _disc_of(dissent, number), dissent.chances((Topic.DISC, number), NO_WINK + 1)
    weights = dissent.evidence.candidates[number].weights
    sorts = [sort for sort, weight in enumerate(weights) if weight]
    answers = [
        Answer(f"A {SORTS[sort][1]} {SORTS[sort][0]}", (wink,), likelihood=chances[sort], value=sort) for sort in sorts
    ]
    gone = (_unplaced(wink, State.UNSEEN),) if dissent.discs[number] else ()
    answers.append(Answer("No wink", gone, likelihood=chances[NO_WINK], value=NO_WINK))
    is_of_colour = chances[NO_WINK] < sum(chances[sort] for sort in sorts if SORTS[sort][0] is not wink.colour)
    kind = DoubtKind.COLOUR if is_of_colour else DoubtKind.HIDDEN
    return _asking(kind, [wink], f"What is marked as a {named(wink)}?", answers)


def _baseline(dissent: Dissent, number: int) -> Doubt:
    wink, chances = _disc_of(dissent, number), dissent.chances((Topic.BASELINE, number), 2)
    answers = (
        Answer("In play", (replace(wink, state=State.FREE),), likelihood=chances[0], value=0),
        Answer("Not played yet", (replace(wink, state=State.UNPLAYED),), likelihood=chances[1], value=1),
    )
    return _asking(DoubtKind.BASELINE, [wink], f"Has the {named(wink)} by the baseline been played?", answers)


def _pair(dissent: Dissent, number: int) -> Doubt:
    pair = dissent.evidence.pairs[number]
    over, under, apart = dissent.chances((Topic.PAIR, number), len(Relation))
    winks = _disc_of(dissent, pair.first), _disc_of(dissent, pair.second)
    doubt, order = contact_doubt(*winks, (over, under, apart), (pair.overlap_mm, pair.error_mm))
    left_out = tuple(wink for wink in winks if wink not in dissent.discs)
    answers = [
        replace(a, winks=left_out, value=value) for a, value in zip(doubt.choices[0].answers, order, strict=False)
    ]
    return _asking(DoubtKind(doubt.kind), winks, doubt.message, [*answers, NONE_OF_THESE])


def _cover(dissent: Dissent, number: int) -> Doubt:
    wink, chances = _disc_of(dissent, number), dissent.chances((Topic.COVER, number), 2)
    answers = [Answer(words, (wink,), likelihood=chances[n], value=n) for n, words in enumerate(("No", "Yes"))]
    return _asking(DoubtKind.HIDDEN, [wink], f"Is another wink on the {named(wink)} that is marked?", answers)


def _unseen(dissent: Dissent, number: int) -> Doubt:
    colour, chances = list(Colour)[number], dissent.chances((Topic.UNSEEN, number), WINKS_PER_COLOUR + 1)
    mine = [wink for wink in dissent.supposed if wink.colour is colour and wink.state is not State.POTTED]
    mine.sort(key=lambda wink: wink.state is not State.FREE)
    most = max(len(mine), *(count for count, chance in enumerate(chances) if chance > _WORTH_OFFERING), 1)

    def answer(count: int) -> Answer:
        rest = (_unplaced(wink, State.UNSEEN) if wink.state is State.FREE else wink for wink in mine[count:])
        winks = (*(_unplaced(wink, State.FREE) for wink in mine[:count]), *rest)
        words = ("No", "Yes")[count] if most == 1 else str(count)
        return Answer(words, winks, likelihood=chances[count], value=count)

    label = f"How many free {colour}s are there that the photo doesn't show?"
    label = f"Is there a free {colour} that the photo doesn't show?" if most == 1 else label
    return _asking(DoubtKind.HIDDEN, mine, label, list(map(answer, range(most + 1))))


_ROWS: dict[Topic, Callable[[Dissent, int], Doubt]] = {
    Topic.POT: _pot,
    Topic.DISC: _disc,
    Topic.BASELINE: _baseline,
    Topic.PAIR: _pair,
    Topic.COVER: _cover,
    Topic.UNSEEN: _unseen,
}
