"""Observations of a table, with the reader's errors. As in the real one, a pile is read again only when it changes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from numpy.random import Generator

from training.simulation.reader_errors import PLAIN_OVERLAP_MM, ReaderErrors, group_of
from training.simulation.table import Table, radius_mm, share_showing
from winkeye.readings.observations import REGION_CELL_MM, Disc, Lapse, Observation, Overlap, PotView, Region
from winkeye.rules.equipment import POT_RIM_RADIUS_MM, Colour, Point, Size
from winkeye.rules.position import FULL_SET

_ARM_MM = 55.0
_LONGEST_BLINK_S = 2.0
# A pot of a wink's colour shows that colour when it is empty, and so hides it when it isn't.
_BLENDED_SHARE = 0.5


@dataclass
class _Pile:
    """As it was when last read."""

    lie: tuple[tuple[str, Point], ...]
    discs: list[Disc] = field(default_factory=list)
    overlaps: list[Overlap] = field(default_factory=list)


class Camera:
    def __init__(self, errors: ReaderErrors, rng: Generator, pot_colour: Colour | None = None) -> None:
        self.errors, self._rng, self._pot_colour = errors, rng, pot_colour
        self._keys, self._last_s = count(), -math.inf
        self._piles: list[_Pile] = []
        self._pot: tuple[object, PotView] | None = None
        self._squidgers: list[tuple[Point, float]] = []

    def observe(self, table: Table, time_s: float) -> Observation:
        hidden = _behind_the_arm(table)
        now, is_rearranged = _piles_on(table), table.squidgers != self._squidgers
        gone = [pile for pile in self._piles if pile.lie not in now or is_rearranged]
        new = [lie for lie in now if is_rearranged or all(pile.lie != lie for pile in self._piles)]
        # A pile is taken whole or not at all, as it was and as it is.
        waiting = [lie for lie in (*(pile.lie for pile in gone), *new) if _is_hidden(lie, hidden)]
        waiting += [lie for lie in (*(pile.lie for pile in gone), *new) if any(_meets(lie, each) for each in waiting)]
        gone, new = [pile for pile in gone if pile.lie not in waiting], [lie for lie in new if lie not in waiting]
        were, are = {each for pile in gone for each in pile.lie}, {each for lie in new for each in lie}
        changed = [mm for _, mm in were ^ are] if self._piles else []
        self._piles = [pile for pile in self._piles if pile not in gone] + [self._read(lie, table) for lie in new]
        self._squidgers = list(table.squidgers)
        is_pot_hidden = hidden.touches(table.pot_mm, POT_RIM_RADIUS_MM)
        if self._pot is None or (not is_pot_hidden and self._pot[0] != (table.pot_mm, list(table.potted))):
            changed += [table.pot_mm] * bool(self._pot)
            self._pot = (table.pot_mm, list(table.potted)), self._look_in_pot(table)
        is_blink, self._last_s = time_s - self._last_s > _LONGEST_BLINK_S, time_s
        unclear = (pile for pile in self._piles if pile.lie in waiting or _is_hidden(pile.lie, hidden))
        return Observation(
            time_s,
            self._pot[1],
            tuple(disc for pile in self._piles for disc in pile.discs),
            tuple(overlap for pile in self._piles for overlap in pile.overlaps),
            tuple(table.squidgers),
            _with_places(hidden, [mm for lie in waiting for _, mm in lie]),
            frozenset(disc.key for pile in unclear for disc in pile.discs),
            is_pot_hidden,
            tuple(sorted(changed)),
            Lapse.BLINK if is_blink else None,
        )

    def _drawn(self, quantiles: Sequence[float]) -> float:
        return float(np.interp(self._rng.random(), np.linspace(0, 1, len(quantiles)), quantiles))

    def _read(self, lie: tuple[tuple[str, Point], ...], table: Table) -> _Pile:
        errors, rng, discs, pile = self.errors, self._rng, {}, _Pile(lie)
        for name, mm in lie:
            wink, group = FULL_SET[name], group_of(table.showing(name) if table.winks.get(name) == mm else 1.0)
            if rng.random() < errors.found[group]:
                is_wrong = rng.random() < errors.wrong_size[group]
                size = next(size for size in Size if (size is wink.size) != is_wrong)
                offset_mm, odds = self._drawn(errors.offsets_mm[group]), self._drawn(errors.odds[group])
                discs[name, mm] = self._disc(wink.colour, size, mm, offset_mm, odds, group)
            if len(lie) > 1 and rng.random() < errors.phantoms:
                odds = self._drawn(errors.phantom_odds)
                pile.discs.append(self._disc(wink.colour, Size.SMALL, mm, rng.uniform(3, 10), odds, 0))
        for rank, (lower, one) in enumerate(discs.items()):
            for upper, other in list(discs.items())[rank + 1 :]:
                overlap_mm = radius_mm(lower[0]) + radius_mm(upper[0]) - math.dist(lower[1], upper[1])
                if overlap_mm > -PLAIN_OVERLAP_MM:
                    touch = errors.touch_slope * min(overlap_mm, PLAIN_OVERLAP_MM) + self._drawn(errors.touch_residuals)
                    order = self._drawn(errors.order_odds) if overlap_mm > 0 else rng.normal()
                    keys = (other.key, one.key) if order > 0 else (one.key, other.key)
                    pile.overlaps.append(Overlap(*keys, round(touch, 2), round(abs(order), 2)))
        pile.discs += discs.values()
        return pile

    def _disc(self, colour: Colour, size: Size, mm: Point, offset_mm: float, odds: float, group: int) -> Disc:
        angle = self._rng.uniform(0, 2 * math.pi)
        seen = round(mm[0] + offset_mm * math.cos(angle), 2), round(mm[1] + offset_mm * math.sin(angle), 2)
        error_mm = max(float(np.median(self.errors.offsets_mm[group])) / 2, 0.1)
        return Disc(
            next(self._keys), colour, size, seen, (seen[0], -seen[1]), error_mm, round(odds, 2), 2.0 + 2 * group
        )

    def _look_in_pot(self, table: Table) -> PotView:
        shown_mm2, potted = dict.fromkeys(Colour, 0.0), list(table.potted.items())
        for rank, (name, mm) in enumerate(potted):
            covers = [(at, radius_mm(other)) for other, at in potted[rank + 1 :]]
            shown_mm2[FULL_SET[name].colour] += (
                math.pi * radius_mm(name) ** 2 * share_showing(mm, radius_mm(name), covers)
            )
        noise = self._rng.uniform(0.8, 1.1, len(Colour)) if self.errors.phantoms else np.ones(len(Colour))
        blended = [self._rng.uniform(0, 2 * _BLENDED_SHARE) if each is self._pot_colour else 1 for each in Colour]
        areas_mm2 = tuple((np.array(list(shown_mm2.values())) * noise * blended).round(1).tolist())
        return PotView(table.pot_mm, table.pot_mm, areas_mm2, 1.0, self._pot_colour)


def _piles_on(table: Table) -> list[tuple[tuple[str, Point], ...]]:
    """Winks that nearly touch, from the bottom up."""
    discs, piles = [*table.winks.items(), *table.strangers.items()], list[list[tuple[str, Point]]]()
    for disc in discs:
        joined = [pile for pile in piles if _meets([disc], pile)]
        piles = [pile for pile in piles if pile not in joined] + [[*(each for pile in joined for each in pile), disc]]
    return [tuple(sorted(pile, key=discs.index)) for pile in piles]


def _meets(these: Sequence[tuple[str, Point]], those: Sequence[tuple[str, Point]]) -> bool:
    return any(
        math.dist(mm, its) < radius_mm(name) + radius_mm(other) + PLAIN_OVERLAP_MM
        for name, mm in these
        for other, its in those
    )


def _is_hidden(lie: Sequence[tuple[str, Point]], hidden: Region) -> bool:
    return any(hidden.touches(mm, radius_mm(name)) for name, mm in lie)


def _behind_the_arm(table: Table) -> Region:
    """It reaches in from the nearer long side."""
    if table.hand_mm is None:
        return Region()
    (x, y), edge_mm = table.hand_mm, math.copysign(table.mat.width_mm, table.hand_mm[1])
    low, high = sorted((y - math.copysign(_ARM_MM, y), edge_mm))
    first, stop = int((x - _ARM_MM) // REGION_CELL_MM), int((x + _ARM_MM) // REGION_CELL_MM) + 1
    return Region(
        tuple((row, first, stop) for row in range(int(low // REGION_CELL_MM), int(high // REGION_CELL_MM) + 1))
    )


def _with_places(region: Region, places_mm: Sequence[Point]) -> Region:
    cells = {(int(y // REGION_CELL_MM), int(x // REGION_CELL_MM)) for x, y in places_mm}
    more = ((row + step, column - 1, column + 2) for row, column in sorted(cells) for step in (-1, 0, 1))
    return Region((*region.runs, *more))
