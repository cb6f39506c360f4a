"""The wink that arrived is one that left. Say which."""

import math
from enum import Enum

import numpy as np
from scipy.optimize import linear_sum_assignment

from winkeye.rules.doubts import DoubtKind
from winkeye.rules.equipment import Colour
from winkeye.rules.position import State, Wink
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.tracking.findings import Findings
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.view import View


class Origin(Enum):
    """Where an arrival may have come from, by how surprising that would be."""

    LEFT = 0
    """A place that is seen to be empty."""
    BEHIND_HAND = 20
    COVERED = 25
    """A place that can't be seen, under other winks."""
    CORNER = 30
    """A heap of unplayed winks, which can't be counted surely."""
    UNPLACED = 35
    """Nowhere known: it was lost, in doubt, or recorded where there is only felt."""
    POT = 60


_STRAY = 75.0
_IMPOSSIBLE = 1e6
# The size of a wink in plain view is as sure as anything is.
_MOST_FOR_WRONG_SIZE = 45.0
# A disc with less evidence than this is no reason to think that a wink has moved unseen.
_SURE_DISC = 100.0


def match_arrivals(memory: Memory, view: View, findings: Findings) -> dict[Sighting, tuple[Wink, Origin]]:
    matches = {}
    for colour in Colour:
        arrived = [found for found in (*findings.arrived, *findings.spare) if found.colour is colour]
        if not arrived:
            continue
        sources = [(w, s) for w in memory.position.winks_of(colour) if (s := _source(w, memory, view, findings))]
        costs = np.full((len(arrived), len(sources) + len(arrived)), _STRAY)
        for row, found in enumerate(arrived):
            costs[row, : len(sources)] = [_cost(found, *source, memory, findings) for source in sources]
        for row, column in np.transpose(linear_sum_assignment(costs)).tolist():
            if column < len(sources):
                wink, source = sources[column]
                # A wink that hits the pot and goes off may shake what is in it, and be taken for potted.
                is_put_back = wink.id in memory.just_potted and memory.is_by_the_edge(arrived[row].mm)
                matches[arrived[row]] = wink, Origin.UNPLACED if is_put_back else source
    return matches


def is_in_corner(found: Sighting, memory: Memory) -> bool:
    return memory.mat.behind_baseline_mm((found.mm[0], found.mm[1])) > 0


def is_thin(found: Sighting, findings: Findings) -> bool:
    """Whether little says that a disc has just come."""
    return found in findings.spare or found.margin < _SURE_DISC


def _is_a_known_wink(found: Sighting, memory: Memory, findings: Findings) -> bool:
    """The sliver of a covered wink can be fitted by a disc that is well out of place."""
    covered = (wink for wink in map(memory.position.wink, findings.covered) if wink.colour is found.colour)
    return any(math.dist(memory.apparent_mm(wink), found.mm) < 2 * wink.size.radius_mm for wink in covered)


def _source(wink: Wink, memory: Memory, view: View, findings: Findings) -> Origin | None:
    if wink.id in findings.left:
        return Origin.LEFT
    if wink.id in findings.behind_hands:
        return Origin.BEHIND_HAND
    if wink.id in findings.covered:
        return Origin.COVERED
    if wink.state is State.POTTED:
        is_in_doubt = any(
            wink.id in doubt.winks for doubt in memory.reading.doubts if doubt.kind != DoubtKind.EXTRA_DISC
        )
        return Origin.UNPLACED if is_in_doubt else Origin.POT
    if wink.state is State.UNPLAYED and (wink.mm is None or wink.id in findings.stayed):
        return Origin.CORNER
    if wink.mm is None or view.share(view.survey.things, memory.apparent_mm(wink), wink.size.radius_mm) < 0.3:
        return Origin.UNPLACED
    return None


def _cost(found: Sighting, wink: Wink, source: Origin, memory: Memory, findings: Findings) -> float:
    at_home, was_home = is_in_corner(found, memory), wink.state is State.UNPLAYED
    cost = source.value + 4.0 * (at_home != was_home) - 4.0 * (wink.id in memory.just_potted)
    if wink.size is not found.size:
        if source is Origin.POT:
            return _IMPOSSIBLE
        cost += min(max(found.size_margin, 0) / 3, _MOST_FOR_WRONG_SIZE if was_home or source.value else 22)
    if wink.mm:
        # Square roots, so that one wink moving far is likelier than several moving a little.
        cost += math.sqrt(math.dist(memory.on_mat_mm(wink.mm), found.mm)) / 10
    if at_home and (wink.id in findings.stayed or (wink.state is not State.UNSEEN and not was_home and source.value)):
        return _IMPOSSIBLE
    if found in findings.spare:
        # It lay there all along, so it can only set right a wink that is known to be wrongly placed.
        is_plain = found.margin >= _SURE_DISC and not _is_a_known_wink(found, memory, findings)
        return cost + 30 if (source is Origin.LEFT and is_plain) or (at_home and wink.mm is None) else _IMPOSSIBLE
    if found.margin < _SURE_DISC and source is not Origin.LEFT and wink.mm:
        return _IMPOSSIBLE
    return cost
