"""A club night's game, act by act: the warm-up, the squidge-off, and play with what players really do."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from numpy.random import Generator

from training.simulation.table import Table, at_home, radius_mm
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, Colour, Point
from winkeye.rules.play.events import Correction, Pass, Shot
from winkeye.rules.play.game import Game
from winkeye.rules.position import FULL_SET, State

# The chances of each shot: that it is passed, that it is played out of turn, that it knocks what it lands on, that a
# pot comes off, and that it knocks another wink out.
_PASS, _OUT_OF_TURN, _KNOCK, _POTTED, _KNOCKED_OUT = 0.02, 0.004, 0.25, 0.72, 0.01
_MOST_SHOTS = 70


class Style(StrEnum):
    TIGHT = "tight"
    POT_OUT = "pot-out"
    SQUOP_UP = "squop-up"


# Each colour's appetite for the pot, and each side's share of squops that come off.
_TASTES = {
    Style.TIGHT: ((0.1,) * 4, (0.7, 0.7)),
    Style.POT_OUT: ((1.6, 0.25, 1.2, 0.25), (0.3, 0.2)),
    Style.SQUOP_UP: ((0, 0.33, 0, 0.33), (0.95, 0.1)),
}


@dataclass(frozen=True)
class Act:
    """One thing done at the table, and how it left the winks."""

    table: Table
    hand_mm: Point
    shot_by: Colour | None = None
    is_hurried: bool = False
    """The last shot was a pot, and the player has hardly stood back."""
    wait_s: float = 0.0


class Players:
    def __init__(self, rng: Generator, style: Style) -> None:
        self.rng, (self._greed, self._skill) = rng, _TASTES[style]
        self.table = Table()
        self.table.winks = at_home(self.table.mat)
        self.game = Game.new(first=list(Colour)[rng.integers(len(Colour))])

    def acts(self) -> Iterator[Act]:
        yield from self._opening()
        shots, has_potted = 0, False
        while shots < _MOST_SHOTS and (colour := self.game.state.to_play):
            if self.rng.random() < _OUT_OF_TURN:
                colour = list(Colour)[self.rng.integers(len(Colour))]
            if not self.game.state.position.can_play(colour) or (shots > 30 and self.rng.random() < _PASS):
                self.game = self.game.after(Pass(time_s=0))
                continue
            yield from self._shot(colour, has_potted)
            shots, has_potted = shots + 1, self.game.state.to_play is colour and bool(self.table.potted)
            yield from self._desquopping()

    def _opening(self) -> Iterator[Act]:
        table, rng = self.table, self.rng
        practice = [list(FULL_SET)[number] for number in rng.permutation(len(FULL_SET))[: rng.choice([0, 3, 9])]]
        distances_mm = {c: 48 if c is self.game.heading.first else rng.uniform(75, 190) for c in Colour}
        entries = {
            f"{c}-3": cmath.rect(mm, 1.6 * n + rng.uniform(0, 0.6)) for n, (c, mm) in enumerate(distances_mm.items())
        }
        for moves in filter(None, ({name: self._scatter(0, 90) for name in practice}, entries)):
            for name, to in moves.items():
                start = table.winks[name]
                table.move(name, self._resting(name, to))
                yield Act(table.copy(), start)
            table.winks = at_home(table.mat)
            yield Act(table.copy(), (0.0, 60.0), wait_s=2)

    def _shot(self, colour: Colour, is_hurried: bool) -> Iterator[Act]:
        table, before = self.table, dict(self.table.winks)
        played, moves = self._chosen(colour)
        for name, to in moves.items():
            if to is None:
                table.pot(name, _point(self._scatter(0, 4)))
            else:
                self._land(name, to, moves)
        off = [name for name in moves if name in table.winks and not table.mat.is_in_field(table.winks[name])]
        places = {name: table.winks.pop(name) for name in off}
        if off:
            yield Act(table.copy(), before[played], is_hurried=is_hurried, wait_s=self.rng.uniform(3, 12))
        for name, mm in places.items():
            table.move(name, self._clear_of_others(name, complex(*table.mat.put_back(mm)), along=mm))
        yield Act(table.copy(), table.winks[off[0]] if off else before[played], colour, is_hurried and not off)
        self.game = self.game.after(Shot(time_s=0, colour=colour, position=table.position(), off_mat=tuple(off)))
        if played in table.potted and len(table.potted) > 1 and self.rng.random() < _KNOCKED_OUT:
            table.move(name := next(iter(table.potted)), self._resting(name, self._scatter(0, 60)))
            yield Act(table.copy(), before[played])
            table.pot(name)
            yield Act(table.copy(), (0.0, 30.0))

    def _chosen(self, colour: Colour) -> tuple[str, dict[str, complex | None]]:
        """The wink played, and where each goes, from the bottom up. None is the pot."""
        rng, position, number = self.rng, self.game.state.position, list(Colour).index(colour)
        at = {name: complex(*mm) for name, mm in self.table.winks.items()}
        mine = position.winks_of(colour)
        home, free = ([wink.id for wink in mine if wink.state is state] for state in (State.UNPLAYED, State.FREE))
        tops = [name for name in free if position.follow_through(name)]
        lone = [name for name in free if name not in tops]
        if home and (not free or rng.random() < 0.75):
            return home[0], {home[0]: self._scatter(at[home[0]] * 0.04, 190 if rng.random() < 0.2 else 65)}
        is_all_in = all(wink.state in (State.FREE, State.POTTED) for wink in mine)
        name = str(rng.choice(lone or free))
        if position.potted_out or rng.random() < self._greed[number] * (3 if is_all_in else 0.25):
            return name, {name: None if rng.random() < _POTTED else self._scatter(0, 45)}
        if tops and (not lone or self.game.state.must_free or rng.random() < 0.22):
            name, step = str(rng.choice(tops)), cmath.rect(rng.uniform(2, 55), rng.uniform(0, 7))
            spread_mm = rng.choice([0, 0, 90, 280])
            under = [each for each in at if each in position.follow_through(name)]
            moved = {each: self._scatter(at[each], spread_mm) if spread_mm else at[each] + step for each in under}
            return name, {**moved, name: at[name] + step}
        foes = [w for w in position.winks if w.state is State.FREE and list(Colour).index(w.colour) % 2 != number % 2]
        target = min((at[wink.id] for wink in foes), key=lambda mm: abs(mm - at[name]), default=at[name] / 2)
        return name, {name: self._scatter(target, 6 if rng.random() < self._skill[number % 2] else 22)}

    def _land(self, name: str, to: complex, moves: dict[str, complex | None]) -> None:
        table = self.table
        table.move(name, self._resting(name, to))
        struck = [under for over, under, _ in table.overlaps() if over == name and under not in moves]
        for other in (each for each in struck if table.is_played(each) and self.rng.random() < _KNOCK):
            table.winks[other] = self._resting(other, self._scatter(complex(*table.winks[other]), 3))

    def _desquopping(self) -> Iterator[Act]:
        table = self.table
        while self.game.state.position.potted_out and (squops := table.position().squops):
            top = max((squop.over for squop in squops), key=list(table.winks).index)
            start = table.winks[top]
            table.move(top, self._clear_of_others(top, complex(*start)))
            self.game = self.game.after(Correction(time_s=0, position=table.position()))
            yield Act(table.copy(), start)

    def _clear_of_others(self, name: str, start: complex, along: Point | None = None) -> Point:
        """As far from the pot or, for a wink that went off at `along`, as far inside the edge."""
        table = self.table
        for step in range(2000):
            swing = (-1) ** step * step / 2
            if along:
                mm = table.mat.put_back((along[0] + 2 * swing, along[1] + swing))
            else:
                mm = _point(start * cmath.rect(1 + step // 600, swing / abs(start)))
            others = (math.dist(mm, at) - radius_mm(other) for other, at in table.winks.items() if other != name)
            if min(others) > radius_mm(name) + 2 and table.mat.is_in_field(mm):
                break
        return mm

    def _scatter(self, centre: complex, spread_mm: float) -> complex:
        return centre + complex(*self.rng.normal(0, spread_mm, 2))

    @staticmethod
    def _resting(name: str, to: complex) -> Point:
        """No nearer than against the pot's base, where its lip hides part of the wink."""
        least_mm = POT_BASE_RADIUS_MM + radius_mm(name)
        return _point(to if abs(to) > least_mm else cmath.rect(least_mm, cmath.phase(to)))


def _point(mm: complex) -> Point:
    return round(mm.real, 2), round(mm.imag, 2)
