"""The words of questions that count winks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from winkeye.rules.doubts import Answer, Choice, DoubtKind
from winkeye.rules.equipment import Colour
from winkeye.rules.position import Position, State, Wink

_WORDS = {
    State.POTTED: "potted",
    State.FREE: "free",
    State.SQUOPPED: "squopped",
    State.UNPLAYED: "not played",
    State.UNSEEN: "somewhere else",
}
_A_COLOUR = f"(?:{'|'.join(Colour)})"


def whereabouts_label(winks: Iterable[Wink]) -> str:
    """Such as "1 potted, 2 not played"."""
    counts = Counter(wink.state for wink in winks)
    return ", ".join(f"{counts[state]} {words}" for state, words in _WORDS.items() if counts[state])


def relabelled(kind: str, choice: Choice, was: Answer, now: Answer, position: Position) -> Answer:
    """`now` is what is left of the answer `was`. In the pot's question, a label starts with the number in the pot."""
    if kind == DoubtKind.POT and (label := re.fullmatch(r"\d+(.*)", was.label)) and (colour := _colour_of(choice)):
        outside, were_outside = ([w for w in each.winks if w.state is not State.POTTED] for each in (now, was))
        words = label[1]
        if words and outside != were_outside:
            words = f" ({whereabouts_label(outside)})" if outside else ""
        return replace(now, label=f"{now.applied_to(position).count(colour, State.POTTED)}{words}")
    if now.winks and now.winks != was.winks:
        if kind == DoubtKind.OUT_OF_VIEW:
            return replace(now, label=whereabouts_label(now.winks))
        if kind == DoubtKind.HIDDEN and len(now.winks) == 1:
            return replace(now, label=_WORDS[now.winks[0].state].capitalize())
    return now


def about_colours(message: str, choices: Sequence[Choice]) -> str:
    """The message, with its list of colours cut down to those of these choices."""
    colours = [choice.label.lower() for choice in choices]
    if not set(colours) <= set(Colour):
        return message
    listed = " and ".join(filter(None, (", ".join(colours[:-1]), colours[-1])))
    return re.sub(rf"\b{_A_COLOUR}(?:(?:, | and ){_A_COLOUR})+\b", listed, message, count=1)


def _colour_of(choice: Choice) -> Colour | None:
    return next((wink.colour for answer in choice.answers for wink in answer.winks), None)
