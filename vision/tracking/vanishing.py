"""A wink has left and not arrived. It is in the pot, under a pile, behind something, or off the mat."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from winkeye.readings.reading import Reading
from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import Colour
from winkeye.rules.position import Position, Squop, State, Wink
from winkeye.vision.inventory.questions import named
from winkeye.vision.mat.patches import cut_patch
from winkeye.vision.pot.contents import look_in_pot
from winkeye.vision.tracking.findings import Findings
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.view import View

# In shades. Even a wink of the pot's own colour changes its floor by this much, along its edge and in its shadow.
_POT_CHANGE = 0.03
# The rim blurs into whatever lands beside the pot.
_RIM_MM = 3.0
# A twentieth of a small wink's face, and a fifth.
_FAINT_MM2 = 10.0
_PLAIN_MM2 = 40.0
# With this share of its place still taken by something, a wink is likelier to be under that than gone.
_COVERED = 0.9


@dataclass(frozen=True)
class Vanished:
    winks: dict[str, Wink] = field(default_factory=dict)
    """As they most likely are."""
    doubts: tuple[Doubt, ...] = ()
    untraced: frozenset[str] = frozenset()
    veiled: frozenset[str] = frozenset()
    """Taken to be where they were, under a sleeve or something else."""


@dataclass(frozen=True)
class PotNews:
    changed_mm2: float = 0.0
    colours: frozenset[Colour] = frozenset()
    """Those that show in the pot now, or that wouldn't show against it."""

    @property
    def has_changed(self) -> bool:
        return self.changed_mm2 >= _FAINT_MM2

    def is_sure_of(self, wink: Wink) -> bool:
        return self.changed_mm2 >= _PLAIN_MM2 and wink.colour in self.colours


def account_for_vanished(memory: Memory, view: View, findings: Findings, landed: Sequence[Wink]) -> Vanished:
    before, arrived = memory.position, {wink.id for wink in landed}
    gone = [before.wink(wink_id) for wink_id in findings.left if wink_id not in arrived]
    gone += [w for w in _uncovered(before, {*findings.left, *arrived}) if w.id not in arrived]
    if not gone:
        return Vanished()
    news = pot_news(memory, view)
    veiled = frozenset(wink.id for wink in gone if _is_veiled(wink, memory, view, news))
    # One shot seldom pots two, so the pot explains the likeliest, and the rest are in doubt.
    gone = [wink for wink in gone if wink.id not in veiled]
    gone.sort(key=lambda w: (w.colour not in news.colours, not w.in_play, w.state is State.SQUOPPED))

    winks, doubts, untraced = {}, [], set()
    for rank, wink in enumerate(gone):
        under = _carrier(wink, before, landed)
        is_sure = rank == 0 and news.is_sure_of(wink) and not findings.has_odd_discs
        is_potted = news.has_changed and (rank == 0 or (wink.colour in news.colours and not under))
        is_potted &= wink.in_play or (rank == 0 and wink.colour in news.colours and not landed)
        if not is_potted and _could_be_heaped(wink, before):
            # Players stack and fiddle with the winks in their corners.
            winks[wink.id] = _nowhere(wink, State.UNPLAYED)
        else:
            is_potted |= wink.mm is None and not under and _was_perhaps_potted(wink, memory)
            winks[wink.id] = _nowhere(wink, State.POTTED if is_potted else State.UNSEEN)
            doubts += [] if is_sure else [_whereabouts_doubt(wink, under, is_potted)]
        if not is_potted and not under:
            untraced.add(wink.id)
    return Vanished(winks, tuple(doubts), frozenset(untraced), veiled)


def taken_as_potted(reading: Reading, wink_ids: frozenset[str]) -> Reading:
    """With the pot as the best guess for some winks that left no trace."""
    position, doubts = reading.position, [doubt for doubt in reading.doubts if not wink_ids.issuperset(doubt.winks)]
    for wink_id in sorted(wink_ids):
        doubts.append(_whereabouts_doubt(position.wink(wink_id), None, is_potted=True))
        position = doubts[-1].choices[0].answers[0].applied_to(position)
    return Reading(position, tuple(doubts))


def pot_news(memory: Memory, view: View) -> PotNews:
    pot, window = memory.pot, memory.pot.patch.window
    if view.share(view.blocked, pot.rim_mm, pot.rim_radius_mm):
        return PotNews()
    reach_mm = (window.shape[0] - 1) / window.px_per_mm / 2
    patch = cut_patch(view.survey, pot.rim_mm - reach_mm, pot.rim_mm + reach_mm)
    contents = look_in_pot(replace(pot, patch=patch), memory.look)
    colours = frozenset(filter(None, (contents.camouflaged, *(glimpse.colour for glimpse in contents.glimpses))))
    if not memory.is_comparable:
        return PotNews(_FAINT_MM2, colours)
    inside_mm = pot.rim_radius_mm - window.distance_mm(pot.rim_mm)
    difference = view.difference(memory.view, window)
    # Noise, a shadow or a change of light alters the rim as much as the floor.
    usual = np.median(difference[(inside_mm > 0) & (inside_mm < _RIM_MM)])
    changed = (inside_mm > _RIM_MM) & (difference > _POT_CHANGE + 2 * usual)
    return PotNews(float(np.count_nonzero(changed) / window.px_per_mm**2), colours)


def _uncovered(before: Position, moved: set[str]) -> list[Wink]:
    """Winks that were only supposed to be under others, which have now all moved."""
    supposed = [wink for wink in before.winks if wink.state is State.SQUOPPED and wink.mm is None]
    return [wink for wink in supposed if moved.issuperset(s.over for s in before.squops if s.under == wink.id)]


def _could_be_heaped(wink: Wink, before: Position) -> bool:
    others = [other for other in before.winks_of(wink.colour) if other is not wink and other.state is State.UNPLAYED]
    return wink.state is State.UNPLAYED and bool(others)


def _was_perhaps_potted(wink: Wink, memory: Memory) -> bool:
    stated = (each for doubt in memory.reading.doubts for answer in doubt.answers for each in answer.winks)
    return any(each.id == wink.id and each.state is State.POTTED for each in stated)


def _is_veiled(wink: Wink, memory: Memory, view: View, news: PotNews) -> bool:
    """A pale sleeve looks like felt. With no hand about, it is a shadow if the pot says that the wink went there."""
    if wink.mm is None:
        return False
    place, radius_mm = memory.apparent_mm(wink), wink.size.radius_mm
    if view.shows_something(place, radius_mm) > _COVERED and not news.is_sure_of(wink):
        return True
    is_shaded = view.share(view.veiled, place, 2 * radius_mm) > 0.5
    return is_shaded and (bool(view.blocked.any()) or not news.has_changed)


def _carrier(wink: Wink, before: Position, landed: Sequence[Wink]) -> Wink | None:
    """A wink that was over this one, has moved too, and is large enough to hide it."""
    over = {squop.over for squop in before.squops if squop.under == wink.id} if wink.mm else set()
    larger = [other for other in landed if other.in_play and other.size.radius_mm > wink.size.radius_mm]
    return next((other for other in larger if other.id in over), None)


def _nowhere(wink: Wink, state: State) -> Wink:
    return replace(wink, state=state, seen=False, mm=None, pixel=None)


def _whereabouts_doubt(wink: Wink, under: Wink | None, is_potted: bool) -> Doubt:
    answers = [
        Answer("In the pot", (_nowhere(wink, State.POTTED),), likelihood=0.7 if is_potted else 0.2),
        Answer("Off the mat", (_nowhere(wink, State.UNSEEN),), likelihood=0.1 if is_potted or under else 0.6),
        Answer("Free, but hidden", (_nowhere(wink, State.FREE),), likelihood=0.1),
    ]
    if under:
        buried, squop = _nowhere(wink, State.SQUOPPED), Squop(under.id, wink.id)
        answers.append(Answer(f"Under {named(under)}", (buried,), (squop,), likelihood=0.1 if is_potted else 0.6))
    answers.sort(key=lambda answer: -answer.likelihood)
    message = f"A {named(wink)} has moved and can't be seen. Where is it?"
    return Doubt(DoubtKind.HIDDEN, (wink.id,), message, (Choice(tuple(answers)),))
