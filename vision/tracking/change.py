"""What has moved since the mat was last known. Whether that was a shot is not decided here."""

import math
from dataclasses import dataclass, replace

from winkeye.readings.reading import Reading
from winkeye.rules.doubts import CONTACT_KINDS, Doubt, DoubtKind
from winkeye.rules.equipment import POT_BASE_RADIUS_MM
from winkeye.rules.position import Position, State, Wink
from winkeye.vision.mat.top_view import grown
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.tracking.findings import Findings, find_changes
from winkeye.vision.tracking.layering import layered
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.origins import Origin, is_in_corner, is_thin, match_arrivals
from winkeye.vision.tracking.strays import stray_doubt
from winkeye.vision.tracking.vanishing import account_for_vanished, pot_news, taken_as_potted
from winkeye.vision.tracking.view import View

# Less evidence than this, and an unexpected disc is more likely a shadow than a seventh wink.
_SURE_STRAY = 200.0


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
    """Those of `moved` whose old place is behind a hand."""
    turned_up: frozenset[str] = frozenset()
    """Seen on the mat, though their place wasn't known or they were thought to be potted."""
    behind_hands: frozenset[str] = frozenset()
    under_things: frozenset[str] = frozenset()
    has_hands: bool = False

    @property
    def position(self) -> Position:
        return self.after.position

    def distance_mm(self, wink_id: str) -> float:
        was, now = self.before.wink(wink_id).mm, self.position.wink(wink_id).mm
        return math.dist(was, now) if was and now else math.inf


def never_put_back(change: Change) -> Change:
    """Play has gone on without the lost winks, so they are likelier to be in the pot than on the floor."""
    reading = taken_as_potted(change.after.reading, change.lost & change.moved)
    return replace(change, after=replace(change.after, reading=reading), lost=change.lost - change.moved)


def surely_potted(change: Change, wink_ids: set[str]) -> Change:
    reading = change.after.reading
    doubts = tuple(doubt for doubt in reading.doubts if not wink_ids.issuperset(doubt.winks))
    return replace(change, after=replace(change.after, reading=replace(reading, doubts=doubts)))


def change_since(memory: Memory, view: View) -> Change:
    before, findings = memory.position, find_changes(memory, view)
    matches = _unless_potted(_believed(match_arrivals(memory, view, findings), memory), memory, view, findings)
    sources = {wink.id: source for wink, source in matches.values()}
    winks = _those_that_stayed(memory, findings)
    winks |= {wink.id: _at(wink, sighting, memory) for sighting, (wink, _) in matches.items()}
    vanished = account_for_vanished(memory, view, findings, [winks[wink_id] for wink_id in sources])
    has_hands = bool(view.blocked.any())
    under_things = frozenset(findings.under_things) | (frozenset() if has_hands else vanished.veiled)
    winks |= vanished.winks

    touched = {*sources, *vanished.winks}
    found = findings.stayed | {wink.id: sighting for sighting, (wink, _) in matches.items()}
    position, doubts = layered(memory.reading, winks, touched, found, findings.contacts)
    for doubt in vanished.doubts:
        position = doubt.choices[0].answers[0].applied_to(position)
    strays, about_strays = _strays(
        memory, view, [found for found in findings.arrived if found not in matches], position
    )
    lasting = [
        doubt
        for doubt in memory.reading.updated(position, moved=touched).doubts
        if doubt.kind not in CONTACT_KINDS and (strays or not (doubt.kind == DoubtKind.EXTRA_DISC and doubt.choices))
    ]
    doubts += {(doubt.kind, doubt.winks): doubt for doubt in (*lasting, *vanished.doubts, *about_strays)}.values()

    behind_hands = frozenset(findings.behind_hands) | vanished.veiled
    potted = frozenset(wink.id for wink in vanished.winks.values() if wink.state is State.POTTED)
    kept = findings.unread
    for wink in map(before.wink, vanished.veiled):
        # When the sleeve or the shadow has gone, it will show whether the wink has too.
        kept = kept | (view.survey.window.distance_mm(memory.apparent_mm(wink)) < 2 * wink.size.radius_mm)
    if behind_hands and not potted:
        # If the pot has changed, the wink that changed it may have come from under the hand.
        kept = kept | grown(memory.pot.hides(view.survey.window), 4)
    turned_up = {
        wink.id
        for sighting, (wink, source) in matches.items()
        if sighting in findings.spare or (source in (Origin.UNPLACED, Origin.POT) and wink.state is not State.FREE)
    }
    at_home = {i for i in touched if before.wink(i).state is position.wink(i).state is State.UNPLAYED}
    put_right = {wink.id for sighting, (wink, _) in matches.items() if _is_put_where_recorded(wink, sighting, memory)}
    after = replace(
        memory,
        reading=Reading(position, tuple(doubts)),
        view=view.keeping(memory.view, kept) if memory.is_comparable else replace(view, blocked=findings.unread),
        strays=strays,
        just_potted=potted if touched - at_home else memory.just_potted,
        is_comparable=True,
    )
    return Change(
        before,
        after,
        moved=frozenset(touched - turned_up - at_home - put_right),
        lost=vanished.untraced,
        unconfirmed=frozenset({i for i, source in sources.items() if source is Origin.BEHIND_HAND} - at_home),
        turned_up=frozenset(turned_up - at_home),
        behind_hands=behind_hands,
        under_things=under_things - touched,
        has_hands=has_hands,
    )


def _believed(matches: dict[Sighting, tuple[Wink, Origin]], memory: Memory) -> dict[Sighting, tuple[Wink, Origin]]:
    """A wink on the rim is potted, and a potted wink stays potted unless the pot is being emptied."""
    is_emptied = sum(source is Origin.POT for _, source in matches.values()) > 1
    return {
        sighting: (wink, source)
        for sighting, (wink, source) in matches.items()
        if not _is_on_the_rim(sighting, memory) and (is_emptied or source is not Origin.POT)
    }


def _unless_potted(
    matches: dict[Sighting, tuple[Wink, Origin]], memory: Memory, view: View, findings: Findings
) -> dict[Sighting, tuple[Wink, Origin]]:
    """A plain change in the pot that nothing else explains outweighs a disc that is barely seen."""
    thin = [found for found, (_, source) in matches.items() if source is Origin.LEFT and is_thin(found, findings)]
    if not thin or not {wink.id for wink, _ in matches.values()}.issuperset(findings.left):
        return matches
    news = pot_news(memory, view)
    dropped = next((found for found in thin if news.is_sure_of(matches[found][0])), None)
    return {found: match for found, match in matches.items() if found is not dropped}


def _is_put_where_recorded(wink: Wink, sighting: Sighting, memory: Memory) -> bool:
    """After a shot is undone, the record has a wink where there is only felt, until a hand puts it back there."""
    if wink.mm is None or math.dist(memory.on_mat_mm(wink.mm), sighting.mm) > 2 * wink.size.radius_mm:
        return False
    earlier = memory.view
    return earlier.share(earlier.survey.things | earlier.blocked, memory.apparent_mm(wink), wink.size.radius_mm) < 0.1


def _is_on_the_rim(sighting: Sighting, memory: Memory) -> bool:
    """No wink on the felt can be this close to the pot's middle."""
    return math.dist(sighting.mm, memory.pot.base_mm) < POT_BASE_RADIUS_MM + sighting.size.radius_mm / 3


def _those_that_stayed(memory: Memory, findings: Findings) -> dict[str, Wink]:
    winks = {wink.id: wink for wink in memory.position.winks}
    for wink_id, sighting in findings.stayed.items():
        wink = winks[wink_id]
        # A wink's place is best known from when nothing covered it.
        was_covered = not wink.seen or wink.state is State.SQUOPPED
        is_covered = any(contact.under is sighting and contact.overlap_mm > 0 for contact in findings.contacts)
        if sighting.size is wink.size and not is_covered and (was_covered or not memory.is_comparable):
            wink = replace(_at(wink, sighting, memory), state=wink.state)
        winks[wink_id] = replace(wink, seen=True)
    return winks | {wink_id: replace(winks[wink_id], seen=False) for wink_id in findings.covered}


def _at(wink: Wink, sighting: Sighting, memory: Memory) -> Wink:
    x, y = (sighting.mm - memory.pot.base_mm).tolist()
    column, row = sighting.pixel.tolist()
    state = State.UNPLAYED if is_in_corner(sighting, memory) else State.FREE
    return replace(wink, state=state, seen=True, mm=(x, y), pixel=(column, row))


def _strays(
    memory: Memory, view: View, unmatched: list[Sighting], position: Position
) -> tuple[tuple[Sighting, ...], list[Doubt]]:
    """All that lie on the mat, and a doubt for each that is new."""
    new = [s for s in unmatched if s.margin > _SURE_STRAY and not is_in_corner(s, memory)]
    new = [s for s in new if not _is_on_the_rim(s, memory)]
    doubts = []
    for stray in new:
        alike = (w for w in position.winks_of(stray.colour) if w.size is stray.size and w.state is State.POTTED)
        doubts.append(stray_doubt(stray, position, next((_at(wink, stray, memory) for wink in alike), None)))
    old = [s for s in memory.strays if view.share(view.survey.things | view.blocked, s.mm, s.size.radius_mm) > 0.5]
    return (*old, *new), doubts
