"""Questions that a picture leaves open, and what each answer does to the position."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from winkeye.rules.evidence import Evidence, Topic
from winkeye.rules.position import Position, Squop, Wink


class DoubtKind(StrEnum):
    """What a doubt is about.

    >>> winkeye.DoubtKind.POT == "pot"
    True
    """

    CLOSE_CALL = "close_call"
    ORDER = "order"
    POT = "pot"
    HIDDEN = "hidden"
    BASELINE = "baseline"
    COLOUR = "colour"
    EXTRA_DISC = "extra_disc"
    FINAL = "final"
    CLOCK = "clock"
    OUT_OF_VIEW = "out_of_view"


CONTACT_KINDS = (DoubtKind.CLOSE_CALL, DoubtKind.ORDER)


@dataclass(frozen=True)
class Answer:
    """One way the mat may be. It states facts, not changes, so it can be applied to a position that already agrees."""

    label: str
    winks: tuple[Wink, ...] = ()
    squops: tuple[Squop, ...] = ()
    apart: tuple[tuple[str, str], ...] = ()
    likelihood: float = 0.5
    none: bool = False
    """It says only that the other answers are wrong, so picking it leaves their winks in doubt."""
    then: tuple["Choice", ...] = ()
    """What it leaves open about winks that can't be seen. That becomes a doubt once this answer is given."""
    value: int | None = None
    """What it says of its choice's `about`."""

    @property
    def unplaced(self) -> set[str]:
        """Winks that this answer supposes, without seeing where. They are in no squops but those that it gives."""
        return {wink.id for wink in self.winks if wink.mm is None and not wink.seen}

    def applied_to(self, position: Position) -> Position:
        stated = {wink.id: wink for wink in self.winks}
        restated = {frozenset(pair) for pair in self.apart} | {frozenset((s.over, s.under)) for s in self.squops}
        pairs = ((squop, frozenset((squop.over, squop.under))) for squop in position.squops)
        kept = [squop for squop, pair in pairs if pair not in restated and not pair & self.unplaced]
        return Position.of((stated.get(wink.id, wink) for wink in position.winks), [*kept, *self.squops])


NONE_OF_THESE = Answer("None of these", likelihood=0.0, none=True)


@dataclass(frozen=True)
class Choice:
    """Answers that exclude each other. The first is the best guess, which the position shows."""

    answers: tuple[Answer, ...]
    label: str = ""
    about: tuple[Topic, int] | None = None
    """The part of its doubt's evidence that it settles."""

    @property
    def all_answers(self) -> Iterator[Answer]:
        """With those that they may lead to."""
        for answer in self.answers:
            yield answer
            yield from (later for choice in answer.then for later in choice.all_answers)


@dataclass(frozen=True)
class Doubt:
    """Most doubts are one choice. The pot's has one for each colour. With none, its winks could be anywhere.

    >>> winkeye.Doubt(kind=winkeye.DoubtKind.POT, winks=("red-1",), message="Is it in the pot?").winks
    ('red-1',)
    """

    kind: DoubtKind | str
    """Other programs may give kinds of their own."""
    winks: tuple[str, ...]
    message: str
    choices: tuple[Choice, ...] = ()
    is_repeat: bool = False
    """It was raised at an earlier shot, so it stays open without calling for attention again."""
    changes_points: bool = True
    """False if it can change a tiddly count, but not the score."""
    evidence: Evidence | None = None
    """That it was worked out from. Once it is answered, the position and all such doubts are worked out afresh."""

    @property
    def answers(self) -> Iterable[Answer]:
        return (answer for choice in self.choices for answer in choice.all_answers)


def about_the_hidden(choices: Iterable[Choice]) -> Doubt:
    """Several answers may lead to one choice, which is asked once."""
    once = {choice.label: choice for choice in choices}.values()
    answers = [answer for choice in once for answer in choice.answers]
    winks = [*(wink.id for a in answers for wink in a.winks), *(squop.under for a in answers for squop in a.squops)]
    message = "Not every wink on the mat can be seen in the picture. Have a look at the mat itself."
    return Doubt(DoubtKind.HIDDEN, tuple(dict.fromkeys(winks)), message, tuple(once))
