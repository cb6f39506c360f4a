"""Compare a view with memory, and reread each pile that has changed and is clear."""

from collections import Counter
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from winkeye.calibration.light import Floats, Mask
from winkeye.calibration.palette import Palette
from winkeye.rules.doubts import DoubtKind
from winkeye.rules.equipment import Colour, Size
from winkeye.rules.position import State, Wink
from winkeye.vision.mat.patches import Patch, cut_patches
from winkeye.vision.mat.top_view import grown
from winkeye.vision.piles.discs import DiscKind
from winkeye.vision.piles.sightings import Contact, Sighting, pile_of
from winkeye.vision.piles.the_set import conform
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.rereading import LEAST_EVIDENCE_MM2, Rereading
from winkeye.vision.tracking.view import View

# In shades. Compression and noise move a smoothed pixel by about a third of this.
_FINE_CHANGE = 0.05
# Twice the usual spread of a colour's shades, squared. The colours are still far apart.
_OFF_COLOUR = 4.0


@dataclass(eq=False)
class Findings:
    """Winks by id. Those in none of the lists lie where nothing changed."""

    unread: Mask
    """Blocked, with the whole of any pile that reaches into what is."""
    stayed: dict[str, Sighting] = field(default_factory=dict)
    covered: list[str] = field(default_factory=list)
    under_things: list[str] = field(default_factory=list)
    """Those of `covered` that lie under a squidger or the like."""
    left: list[str] = field(default_factory=list)
    behind_hands: list[str] = field(default_factory=list)
    arrived: list[Sighting] = field(default_factory=list)
    spare: list[Sighting] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    has_odd_discs: bool = False
    """Of a wink's size, but of no wink's colour."""


def placed(memory: Memory) -> list[Wink]:
    return [wink for wink in memory.position.winks if wink.mm and wink.state not in (State.POTTED, State.UNSEEN)]


def find_changes(memory: Memory, view: View) -> Findings:
    """Under a shadow or a new lamp a wink may be off colour, so if one is missed, shades are judged more kindly."""
    findings = _find_changes(memory, view)
    if findings.has_odd_discs and len(findings.left) + len(findings.covered) > len(findings.arrived):
        palette = memory.look.palette
        wider = Palette(palette.shades[: len(Colour)], _OFF_COLOUR * palette.spreads[: len(Colour)])
        return _find_changes(replace(memory, look=replace(memory.look, palette=wider)), view)
    return findings


def _find_changes(memory: Memory, view: View) -> Findings:
    survey = view.survey
    changed = view.changed_since(memory.view) if memory.is_comparable else np.ones_like(view.blocked)
    zone, occupied, unread = _zones(memory, view, changed)
    patches = cut_patches(replace(survey, things=occupied), memory.pot.hides) if occupied.any() else []
    findings = Findings(unread)
    known: dict[Patch, list[Wink]] = {patch: [] for patch in patches}
    for wink in placed(memory):
        place = memory.apparent_mm(wink), wink.size.radius_mm
        if view.share(unread, *place) > 0.2:
            findings.behind_hands.append(wink.id)
        elif view.share(occupied, *place) > 0.1 and (patch := _patch_round(wink, patches, memory)):
            known[patch].append(wink)
        elif not memory.is_comparable:
            findings.left += [] if _is_behind_pot(wink, memory) else [wink.id]
        elif view.share(zone & changed, *place) > 0.1:
            findings.left.append(wink.id)

    rereadings, open_ids = [], {*findings.left, *findings.behind_hands}
    for patch, winks in known.items():
        fine = view.difference(memory.view, patch.window) > _FINE_CHANGE if memory.is_comparable else patch.usable
        fine = fine | patch.window.resample_mask(memory.view.blocked, survey.window)
        if np.count_nonzero(fine & patch.usable) / patch.window.px_per_mm**2 >= LEAST_EVIDENCE_MM2:
            rereadings.append(Rereading(patch, fine, winks, memory))
            open_ids |= {wink.id for wink in winks}

    conform([each.search for each in rereadings], _surely_elsewhere(memory, open_ids))
    for each in rereadings:
        pile = pile_of(each.search, survey.calibration)
        outcome = each.outcome(pile)
        findings.stayed |= outcome.stayed
        findings.covered += outcome.covered
        findings.under_things += outcome.covered if outcome.has_other_things else []
        findings.left += outcome.left
        findings.arrived += outcome.arrived
        findings.spare += outcome.spare
        findings.contacts += pile.contacts
        findings.has_odd_discs |= bool((~pile.is_wink & (pile.discs.kinds != DiscKind.SQUIDGER)).any())
    return findings


def _zones(memory: Memory, view: View, changed: Mask) -> tuple[Mask, Mask, Mask]:
    """The piles that have changed and are clear; those of them that still hold something; and all that isn't clear.

    A pile is taken whole, as it was and as it is, since a glint can make a part of it as pale as felt.
    """
    window, now = view.survey.window, view.survey.things
    things = (now | memory.view.survey.things) & ~memory.pot.hides(window)
    count, numbered = cv2.connectedComponents(grown(things, 1).view(np.uint8))
    cells = np.flatnonzero(things)
    labels = np.asarray(numbered, np.int32).flat[cells]

    def mm2_in_each(mask: Mask) -> Floats:
        return np.asarray(np.bincount(labels, mask.flat[cells], count) / window.px_per_mm**2, np.float32)

    def whole(is_chosen: Mask) -> Mask:
        mask = np.zeros_like(things)
        mask.flat[cells] = is_chosen[labels]
        return mask

    is_blocked = mm2_in_each(view.blocked) > 0
    is_due = (mm2_in_each(changed) >= LEAST_EVIDENCE_MM2) & ~is_blocked
    unread = view.blocked | grown(whole(is_blocked), 3) if is_blocked.any() else view.blocked
    return whole(is_due), whole(is_due & (mm2_in_each(now) >= LEAST_EVIDENCE_MM2)), unread


def _patch_round(wink: Wink, patches: list[Patch], memory: Memory) -> Patch | None:
    centre_mm, areas = memory.apparent_mm(wink), []
    for patch in patches:
        face = patch.window.distance_mm(centre_mm) < wink.size.radius_mm
        cells = np.count_nonzero(face & patch.usable) + np.count_nonzero(face & patch.coloured)
        areas.append(cells / patch.window.px_per_mm**2)
    return patches[int(np.argmax(areas))] if max(areas, default=0) >= LEAST_EVIDENCE_MM2 else None


def _is_behind_pot(wink: Wink, memory: Memory) -> bool:
    """With no earlier picture to compare, a wink that hardly showed can't be said to have gone."""
    view = memory.view
    hidden = memory.pot.hides(view.survey.window)
    return not memory.is_comparable and view.share(hidden, memory.apparent_mm(wink), wink.size.radius_mm) > 0.6


def _surely_elsewhere(memory: Memory, open_ids: set[str]) -> Counter[tuple[int, int]]:
    in_doubt = {wink for doubt in memory.reading.doubts if doubt.kind == DoubtKind.POT for wink in doubt.winks}
    return Counter(
        (list(Colour).index(wink.colour), int(DiscKind.SMALL if wink.size is Size.SMALL else DiscKind.LARGE))
        for wink in memory.position.winks
        if wink.id not in open_ids | in_doubt and (wink.state is State.POTTED or (wink.mm and wink.in_play))
    )
