"""How the mosaic differs from what was believed. Whether that was a shot is not decided here."""

import math
from dataclasses import dataclass, replace

from winkeye.calibration.geometry import Image
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import CONTACT_KINDS, Doubt, DoubtKind
from winkeye.rules.equipment import Colour
from winkeye.rules.position import Position, State, Wink
from winkeye.vision.inventory.questions import SURE
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.tracking.layering import layered
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.mosaic import Mosaic
from winkeye.vision.tracking.origins import Comparison
from winkeye.vision.tracking.pot_watch import pot_news
from winkeye.vision.tracking.strays import stray_doubt
from winkeye.vision.tracking.traces import Trace
from winkeye.vision.tracking.vanishing import (
    account_for_vanished,
    faint_landing_doubt,
    taken_as_potted,
    taken_home,
    uncovered,
)


@dataclass(frozen=True, eq=False)
class Change:
    """Winks by id."""

    before: Position
    after: Memory
    moved: frozenset[str] = frozenset()
    """From a known place, to wherever `after` has them. Moves within a corner don't count."""
    lost: frozenset[str] = frozenset()
    """Those that left no trace. One that left a corner isn't in `moved`, since it may only be heaped there."""
    unconfirmed: frozenset[str] = frozenset()
    """Those of `moved` or `turned_up` that could be another wink, whose place is hidden."""
    turned_up: frozenset[str] = frozenset()
    """Not where they were believed to be, though nothing has moved them."""
    hidden: frozenset[str] = frozenset()
    has_new_stray: bool = False
    under_things: frozenset[str] = frozenset()
    frame: Image | None = None

    @property
    def position(self) -> Position:
        return self.after.position

    def distance_mm(self, wink_id: str) -> float:
        was, now = self.before.wink(wink_id).mm, self.position.wink(wink_id).mm
        return math.dist(was, now) if was and now else math.inf

    def with_reading(self, reading: Reading) -> "Change":
        return replace(self, after=replace(self.after, reading=reading))


def never_put_back(change: Change) -> Change:
    """Play has gone on without the lost winks, so they are likelier to be in the pot than on the floor."""
    reading = taken_as_potted(change.after.reading, change.lost & change.moved)
    return replace(change.with_reading(reading), lost=change.lost - change.moved)


def gathered_up(change: Change) -> Change:
    """After a squidge-off, winks that leave the field are in a hand or a heap."""
    lost = frozenset(wink_id for wink_id in change.lost if change.before.wink(wink_id).in_play)
    return change.with_reading(taken_home(change.after.reading, lost))


def made_sure(change: Change, wink_ids: set[str]) -> Change:
    reading = change.after.reading
    doubts = tuple(doubt for doubt in reading.doubts if not wink_ids.issuperset(doubt.winks))
    after = replace(change.after, reading=replace(reading, doubts=doubts), on_trust=change.after.on_trust - wink_ids)
    return replace(change, after=after)


def no_longer_trusted(change: Change) -> Change:
    """Play has gone on, and not as it would have done had the winks that were taken on trust been potted."""
    after = change.after
    earlier = after.on_trust - change.moved
    doubted = frozenset(i for i in earlier - after.ruled if change.position.wink(i).state is State.POTTED)
    after = replace(after, reading=taken_as_potted(after.reading, doubted), on_trust=after.on_trust - earlier)
    return replace(change, after=after)


def change_since(memory: Memory, mosaic: Mosaic) -> Change:
    before, comparison = memory.position, Comparison(memory, mosaic)
    traces, news = comparison.traces, pot_news(memory.in_pot, mosaic.in_pot, before)
    matches = _unless_knocked_out(comparison.matches(news), memory, mosaic)
    stayed = {wink_id for wink_id, seen in matches.items() if comparison.has_stayed(before.wink(wink_id), seen)}
    landed = {i: memory.at(before.wink(i), seen) for i, seen in matches.items() if i not in stayed}
    gone = [wink for wink in before.winks if traces[wink.id] is Trace.GONE and wink.id not in matches]
    gone += _potted_off_its_like(comparison, matches, landed, news.gained - {wink.colour for wink in gone})
    gone += [wink for wink in uncovered(before, {*landed, *(wink.id for wink in gone)}) if wink.id not in matches]
    vanished = account_for_vanished(gone, before, list(landed.values()), news)

    winks = {wink.id: _as_now_seen(wink, matches.get(wink.id), comparison) for wink in before.winks}
    touched = {*landed, *vanished.winks}
    position, doubts = layered(memory, winks | landed | vanished.winks, touched, matches, mosaic.contacts)
    for doubt in vanished.doubts:
        position = doubt.choices[0].answers[0].applied_to(position)
    # Just after a shot, a disc too many is more often a misreading than not, so it waits for a later look.
    strays = [stray for stray in comparison.strays(matches) if not touched or not _is_new(stray, memory)]
    doubts += _other_doubts(comparison, position, touched, strays, news.proven)
    doubts += vanished.doubts
    doubts += [faint_landing_doubt(position.wink(i), position) for i in landed if matches[i].margin < -SURE]

    at_home = {i for i in touched if before.wink(i).state is position.wink(i).state is State.UNPLAYED}
    put_right = {i for i in landed if i in memory.ruled and _is_near_its_record(before.wink(i), landed[i])}
    turned_up = {i for i in touched if not _was_moved(before.wink(i), matches.get(i), comparison)} - at_home
    hidden = frozenset(wink.id for wink in before.winks if traces[wink.id] is Trace.HIDDEN and wink.in_play)
    sorts_hidden = {(before.wink(i).colour, before.wink(i).size) for i in hidden}
    unconfirmed = {i for i, w in landed.items() if traces[i] is not Trace.GONE and (w.colour, w.size) in sorts_hidden}
    # A fingertip that rests on the mat's edge is much like a wink.
    unconfirmed |= {
        i
        for i in landed
        if traces[i] not in (Trace.GONE, Trace.POTTED)
        and before.wink(i).state is not State.UNSEEN
        and memory.is_by_the_edge(matches[i].mm)
    }
    # A change in the pot may be a wink from under a hand, so it is kept until that place has been seen.
    is_pot_explained = bool(touched - at_home) or not hidden
    after = replace(
        memory,
        reading=Reading(position, tuple(doubts)),
        in_pot=mosaic.in_pot if is_pot_explained else memory.in_pot,
        picture=mosaic.picture.copy(),
        ruled=memory.ruled - touched,
        strays=tuple(strays),
        on_trust=memory.on_trust - touched | vanished.on_trust,
    )
    return Change(
        before,
        after,
        moved=frozenset(touched - turned_up - at_home - put_right),
        lost=vanished.untraced,
        unconfirmed=frozenset(unconfirmed - at_home),
        turned_up=frozenset(turned_up),
        hidden=hidden,
        has_new_stray=len(strays) > len(memory.strays),
        frame=mosaic.glance.frame,
        under_things=frozenset(
            w.id for w in before.winks if w.id not in touched and _is_under_a_squidger(w, comparison)
        ),
    )


def _unless_knocked_out(matches: dict[str, Sighting], memory: Memory, mosaic: Mosaic) -> dict[str, Sighting]:
    """A wink that was surely potted stays potted, unless the pot is being emptied or doesn't show its colour.

    Later winks hide it there, so it must also lie by itself: in a pile, a disc too many is likelier a misreading.
    """
    piled = {seen for contact in mosaic.contacts if contact.touches for seen in (contact.over, contact.under)}
    in_doubt = {wink for doubt in memory.reading.doubts if doubt.kind != DoubtKind.EXTRA_DISC for wink in doubt.winks}
    out = [i for i in matches.keys() - in_doubt - memory.on_trust if memory.position.wink(i).state is State.POTTED]
    shown = {i for i in out if not memory.in_pot or memory.in_pot.contents.area_mm2(matches[i].colour)}
    sure = [i for i in out if i in shown or i in memory.ruled]
    is_emptied = len(sure) > 1 or any(memory.is_in_corner(matches[i].mm) for i in sure)
    kept_in = {*sure, *(i for i in out if matches[i] in piled)}
    return matches if is_emptied else {i: seen for i, seen in matches.items() if i not in kept_in}


def _potted_off_its_like(
    comparison: Comparison, matches: dict[str, Sighting], landed: dict[str, Wink], gained: frozenset[Colour]
) -> list[Wink]:
    """A wink that lay on one of its own colour leaves hardly a trace, so the pot has to say that it has gone."""
    free = (w for w in comparison.memory.position.winks if w.state is State.FREE and w.id not in matches)
    lost = (w for w in free if comparison.traces[w.id] is Trace.COVERED and comparison.was_stirred(w))
    return [w for w in lost if w.colour in gained and not any(_would_hide(other, w) for other in landed.values())][:1]


def _would_hide(upper: Wink, lower: Wink) -> bool:
    """Whether a wink of another colour has landed over the middle of this one."""
    is_over = upper.mm and lower.mm and math.dist(upper.mm, lower.mm) < upper.size.radius_mm
    return bool(is_over) and upper.colour is not lower.colour


def _as_now_seen(wink: Wink, seen: Sighting | None, comparison: Comparison) -> Wink:
    """For one that hasn't moved. A wink's place is best known from when nothing covered it."""
    if seen is None:
        return replace(wink, seen=False) if comparison.traces[wink.id] is Trace.COVERED else wink
    is_better_seen = not wink.seen or wink.state is State.SQUOPPED or comparison.memory.picture is None
    if is_better_seen and seen.size is wink.size and not comparison.mosaic.is_covered(seen):
        return replace(comparison.memory.at(wink, seen), state=wink.state)
    return replace(wink, seen=True)


def _was_moved(was: Wink, seen: Sighting | None, comparison: Comparison) -> bool:
    """Or else it was misread, since the picture is the same, or its place was only supposed."""
    is_supposed = was.state in (State.POTTED, State.UNSEEN) or (was.mm is None and was.state is State.SQUOPPED)
    has_landed = seen is not None and comparison.is_stirred(seen.apparent_mm, seen.size.radius_mm)
    return not is_supposed and (has_landed or comparison.was_stirred(was))


def _is_near_its_record(recorded: Wink, now: Wink) -> bool:
    """After a shot is undone, the record has a wink where there is only felt, until a hand puts it back there."""
    return bool(recorded.mm and now.mm and math.dist(recorded.mm, now.mm) < 2 * now.size.radius_mm)


def _is_under_a_squidger(wink: Wink, comparison: Comparison) -> bool:
    if comparison.traces[wink.id] is not Trace.COVERED or not wink.in_play:
        return False
    place_mm = comparison.memory.apparent_mm(wink)
    return any(math.dist(place_mm, one.apparent_mm) < one.radius_mm for one in comparison.mosaic.squidgers)


def _is_new(stray: Sighting, memory: Memory) -> bool:
    return all(math.dist(stray.mm, old.mm) > stray.size.radius_mm for old in memory.strays)


def _other_doubts(
    comparison: Comparison, position: Position, touched: set[str], strays: list[Sighting], proven: frozenset[Colour]
) -> list[Doubt]:
    """Those that still stand, other than about contacts, and one for each new stray."""
    memory, doubts = comparison.memory, {}
    for doubt in memory.reading.updated(position, moved=touched).doubts:
        winks = [position.wink(wink_id) for wink_id in doubt.winks]
        is_in_pot = (
            doubt.kind == DoubtKind.HIDDEN
            and not touched
            and all(w.state is State.POTTED and w.colour in proven for w in winks)
        )
        has_gone = doubt.kind == DoubtKind.EXTRA_DISC and not strays
        if doubt.kind not in CONTACT_KINDS and not is_in_pot and not has_gone:
            doubts[doubt.kind, doubt.winks] = doubt
    ruled = {(wink.colour, wink.size) for wink in map(position.wink, memory.ruled)}
    for stray in strays:
        if _is_new(stray, memory) and (stray.colour, stray.size) not in ruled:
            potted = (w for w in position.winks_of(stray.colour) if w.size is stray.size and w.state is State.POTTED)
            doubt = stray_doubt(stray, position, next((memory.at(wink, stray) for wink in potted), None))
            doubts[doubt.kind, doubt.winks] = doubt
    return list(doubts.values())
