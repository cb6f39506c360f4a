"""A position with its doubts, and how far those doubts could move the score."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from winkeye.readings.best_guess import best_guess
from winkeye.readings.conditioning import given, surprised, with_news
from winkeye.readings.dissent import NEGLIGIBLE, Dissent, dissent_from
from winkeye.readings.editing import edited, edits_from_json
from winkeye.readings.narrowing import News, narrowed
from winkeye.readings.questions import questions
from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind, about_the_hidden
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour, Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.evidence import Evidence
from winkeye.rules.position import FULL_SET, Position, State
from winkeye.rules.scoring import TIDDLIES_FOR, Score, points_on_tiddlies, position_score, score_of, tiddlies

Ranges = dict[Colour, tuple[int, int]]

POTTED_OUT_TIDDLIES = WINKS_PER_COLOUR * TIDDLIES_FOR[State.POTTED]


@dataclass(frozen=True)
class Reading:
    """A position, and what is in doubt about it.

    >>> reading = winkeye.reading_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> reading.tiddly_range["blue"]
    (3, 3)
    """

    position: Position
    doubts: tuple[Doubt, ...] = ()
    whole_mat: bool = True

    @classmethod
    def of(cls, evidence: Evidence, whole_mat: bool = True) -> "Reading":
        """The likeliest position, with the questions that the other explanations raise."""
        position, evidence = best_guess(evidence)
        return cls(position, questions(dissent_from(position, evidence)), whole_mat)

    @property
    def evidence(self) -> Evidence | None:
        return next((doubt.evidence for doubt in self.doubts if doubt.evidence), None)

    @property
    def tiddlies(self) -> dict[Colour, int]:
        """The best guess."""
        return tiddlies(self.position)

    @property
    def score(self) -> Score | None:
        """None after a pot-out, since one position doesn't show the order of finishing."""
        return position_score(self.position)

    @cached_property
    def tiddly_range(self) -> Ranges:
        """The least and most that the doubts allow each colour."""
        if self._dissent is None:
            return _ranges(self.position, self.doubts)
        weighed, guess = self._dissent.ranges, self.tiddlies
        listed = _ranges(self.position, self._listed, {wink.id for wink in self._dissent.supposed})
        return {
            c: (
                max(weighed[c][0] + listed[c][0] - guess[c], 0),
                min(weighed[c][1] + listed[c][1] - guess[c], POTTED_OUT_TIDDLIES),
            )
            for c in Colour
        }

    @property
    def certain(self) -> bool:
        return self._is_complete and all(least == most for least, most in self.tiddly_range.values())

    @property
    def score_certain(self) -> bool:
        """Whether the 7-point score is the same whichever way the doubts go."""
        if not self._is_complete or self.position.potted_out:
            return False
        if (dissent := self._dissent) is None:
            return not _scores_differ(self.tiddly_range)
        is_all_weighed = dissent.ranges == self.tiddly_range
        return dissent.weight(dissent.on_score) <= NEGLIGIBLE and (
            is_all_weighed or not _scores_differ(self.tiddly_range)
        )

    def changes_counts(self, doubt: Doubt) -> bool:
        """Whether the doubt bears on a tiddly count, by itself or together with others."""
        if doubt.evidence:
            return True
        others = [other for other in self._listed if other is not doubt]
        return _ranges(self.position, others) != _ranges(self.position, self._listed) or (
            _ranges(self.position, [doubt]) != _ranges(self.position, [])
        )

    def in_order(self) -> "Reading":
        """The question that matters most comes first."""
        listed = sorted(self._listed, key=self._importance, reverse=True)
        return replace(self, doubts=(*(doubt for doubt in self.doubts if doubt.evidence), *listed))

    def settled(self, index: int, picks: Sequence[int]) -> "Reading":
        """Answer one doubt, by the number of an answer for each of its choices."""
        if not 0 <= index < len(self.doubts):
            raise WinkeyeError("bad_answer", f"There is no doubt number {index}. Reload, and answer one that is open.")
        choices = self.doubts[index].choices
        if len(picks) != len(choices) or any(not 0 <= n < len(c.answers) for n, c in zip(picks, choices, strict=True)):
            raise WinkeyeError("bad_answer", f"Give one answer's number for each of the {len(choices)} choices.")
        doubt, rest = self.doubts[index], self.doubts[:index] + self.doubts[index + 1 :]
        picked = [(choice, choice.answers[pick]) for pick, choice in zip(picks, choices, strict=True)]
        rejected = tuple(_left_open(choice, doubt) for choice, answer in picked if answer.none)
        if doubt.evidence:
            reading = self._reweighed(doubt.evidence, picked)
        else:
            reading = self._told([answer for _, answer in picked], rest)
        return replace(reading, doubts=(*reading.doubts, *rejected)).in_order()

    def edited(self, changes: Sequence[Mapping[str, object]], mat: Mapping[str, float] | None = None) -> "Reading":
        """As `POST /api/score/edit`. A `mat` has `length_mm` and `width_mm`.

        >>> reading = winkeye.reading_from_json({"winks": []})
        >>> reading.edited([{"action": "pot", "wink": "red-1"}]).tiddlies["red"]
        3
        """
        return edited(self, edits_from_json(changes), Mat(**mat or {}))

    def updated(
        self,
        position: Position,
        *,
        moved: Collection[str] = (),
        placed: Collection[str] = (),
        called: Iterable[Collection[str]] = (),
    ) -> "Reading":
        """With a new position, and the doubts that are still open once a shot has `moved` some winks, or a person has
        `placed` some or `called` some pairs."""
        pairs = frozenset(map(frozenset, called))
        return self._after(News(position, frozenset(moved), frozenset(placed), pairs), self.doubts)

    @property
    def asks_about_the_rest(self) -> bool:
        """It is of a close-up, with a guess at the winks that aren't in it."""
        return any(doubt.kind == DoubtKind.OUT_OF_VIEW for doubt in self.doubts)

    @property
    def _dissent(self) -> Dissent | None:
        return dissent_from(self.position, evidence) if (evidence := self.evidence) else None

    @property
    def _listed(self) -> list[Doubt]:
        """The doubts whose answers say all that they would change."""
        return [doubt for doubt in self.doubts if not doubt.evidence]

    def _reweighed(self, evidence: Evidence, picked: Sequence[tuple[Choice, Answer]]) -> "Reading":
        """Where two answers disagree, the one that was changed from the guess has the last word."""
        drawn = dissent_from(self.position, evidence).drawn
        for choice, answer in sorted(picked, key=lambda each: each[1] is not each[0].answers[0]):
            value = choice.answers[0].value if answer.none else answer.value
            assert choice.about and value is not None
            if answer is not choice.answers[0]:
                evidence = surprised(evidence, *choice.about, answer.likelihood)
            evidence = given(evidence, *choice.about, value)
        position, evidence = best_guess(evidence, drawn)
        return self._with(position, evidence, self._listed)

    def _told(self, answers: Sequence[Answer], rest: Sequence[Doubt]) -> "Reading":
        position = self.position
        for answer in answers:
            position = answer.applied_to(position)
        pairs = [pair for answer in answers for pair in (*answer.apart, *((s.over, s.under) for s in answer.squops))]
        placed = frozenset(wink.id for answer in answers for wink in answer.winks)
        reading = self._after(News(position, placed=placed, called=frozenset(map(frozenset, pairs))), rest)
        then = [choice for answer in answers for choice in answer.then]
        return replace(reading, doubts=(*reading.doubts, about_the_hidden(then))) if then else reading

    def _after(self, news: News, doubts: Iterable[Doubt]) -> "Reading":
        listed = narrowed((doubt for doubt in doubts if not doubt.evidence), news)
        return self._with(news.after, with_news(evidence, news) if (evidence := self.evidence) else None, listed)

    def _with(self, position: Position, evidence: Evidence | None, listed: Sequence[Doubt]) -> "Reading":
        """A close-up is as good as a whole mat once a person has accounted for every wink outside it."""
        most = len(self.doubts) - len(self._listed)
        asked = questions(dissent_from(position, evidence), most) if evidence else ()
        reading = Reading(position, (*asked, *listed), self.whole_mat)
        return replace(reading, whole_mat=True) if self._lacks_winks and not reading._lacks_winks else reading

    @property
    def _lacks_winks(self) -> bool:
        return self.asks_about_the_rest or any(wink.state is State.UNSEEN for wink in self.position.winks)

    @property
    def _is_complete(self) -> bool:
        return self.whole_mat and len(self.position.winks) == len(FULL_SET)

    def _importance(self, doubt: Doubt) -> tuple[bool, bool, bool, float]:
        """First what alone would settle the score, then what bears on the counts, by how much is at stake.

        A search for a hidden wink may disturb a pile, so it waits for the questions about how the piles lie.
        """
        rest = _ranges(self.position, [other for other in self._listed if other is not doubt])
        guess = tiddlies(self.position)
        at_stake = 0.0
        for answer in doubt.answers:
            counts = tiddlies(answer.applied_to(self.position))
            points = abs(float(_blue_red(counts.values()) - _blue_red(guess.values())))
            at_stake += (0.2 + answer.likelihood) * (3 * points + sum(abs(counts[c] - guess[c]) for c in Colour))
        settles = _scores_differ(_ranges(self.position, self._listed)) and not _scores_differ(rest)
        return settles, self.changes_counts(doubt), doubt.kind != DoubtKind.HIDDEN, at_stake


def _left_open(choice: Choice, doubt: Doubt) -> Doubt:
    """None of the choice's answers is true. Its winks stay as they are drawn, but could be anywhere."""
    stated = (wink.id for answer in choice.answers for wink in answer.winks)
    paired = (wink for answer in choice.answers for pair in answer.apart for wink in pair)
    winks = tuple(dict.fromkeys((*stated, *paired))) or doubt.winks
    return Doubt(DoubtKind.HIDDEN, winks, "None of the answers was right. Correct the marked winks in the position.")


def _ranges(position: Position, doubts: Sequence[Doubt], weighed: Collection[str] = ()) -> Ranges:
    """Each wink is given the least and most that it could be worth, so the ranges err on the wide side.

    One that is unseen could be anywhere, unless the evidence has `weighed` where.
    """
    answers = [answer for doubt in doubts for answer in doubt.answers]
    states = {wink.id: {wink.state} for wink in position.winks}
    for wink in (wink for answer in answers for wink in answer.winks if wink.id in states):
        states[wink.id].add(wink.state)
    anywhere = {wink for doubt in doubts if not doubt.choices for wink in doubt.winks}
    anywhere |= {wink for wink, possible in states.items() if State.UNSEEN in possible and wink not in weighed}

    on_mat = {State.FREE, State.SQUOPPED}
    stays = {wink for wink, possible in states.items() if possible <= on_mat} - anywhere
    offered = [squop for answer in answers for squop in answer.squops]
    loose = {pair for answer in answers for a, b in answer.apart for pair in ((a, b), (b, a))}
    loose |= {(squop.under, squop.over) for squop in offered}
    stays -= {wink for answer in answers for wink in answer.unplaced}
    firm = (s for s in position.squops if s.over in stays and (s.over, s.under) not in loose)
    held = {s.under for s in firm if not any(s.under in answer.unplaced for answer in answers)}
    threatened = {squop.under for squop in (*position.squops, *offered)}

    ranges = dict.fromkeys(Colour, (0, 0))
    for wink in position.winks:
        possible = set(State) if wink.id in anywhere else states[wink.id] - on_mat
        if states[wink.id] & on_mat:
            possible |= {State.SQUOPPED} if wink.id in threatened else set()
            possible |= set() if wink.id in held else {State.FREE}
        worth = [TIDDLIES_FOR.get(state, 0) for state in possible]
        least, most = ranges[wink.colour]
        ranges[wink.colour] = (least + min(worth), most + max(worth))
    return ranges


def _blue_red(counts: Iterable[int]) -> Fraction:
    return score_of(points_on_tiddlies(dict(zip(Colour, counts, strict=True)))).blue_red


def _scores_differ(ranges: Ranges) -> bool:
    """A side's score never falls as its own counts rise or its opponents' fall, so the corners are enough to try."""
    if any(least < POTTED_OUT_TIDDLIES <= most for least, most in ranges.values()):
        return True
    return len({_blue_red(counts) for counts in itertools.product(*map(set, ranges.values()))}) > 1
