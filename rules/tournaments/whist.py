"""Partnerships for individual pairs, which is a whist tournament by another name.

One base round is searched for, and every other is that round with each player's number moved on. Two players then meet
as often as the difference of their numbers turns up in the base round, so only differences need be counted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, count, product
from random import Random

Pair = tuple[int, int]
Meeting = tuple[tuple[int, ...], tuple[int, ...]]
"""A game's two sides, by the entrants' numbers from 0."""

# Each difference has four bits of one integer. They start at 5, so a third meeting sets the top one.
_BITS, _EMPTY, _OVERFLOW = 4, 5, 8


@dataclass(frozen=True)
class _Ring:
    """The numbers that move on. With a multiple of four players one more, numbered `size`, stays put."""

    size: int

    def moved(self, player: int, step: int) -> int:
        if player == self.size:
            return player
        if self.size == 9:  # Nine in one ring have no base round, but three rings of three do.
            return (player // 3 + step // 3) % 3 * 3 + (player + step) % 3
        return (player + step) % self.size

    def differences(self) -> dict[Pair, int]:
        """The shorter way round, and 0 for a pair with the player who stays put."""
        steps = {(one, self.moved(one, step)): step for one in range(self.size) for step in range(1, self.size)}
        fixed = {pair: 0 for one in range(self.size) for pair in ((one, self.size), (self.size, one))}
        return fixed | {(one, other): min(step, steps[other, one]) for (one, other), step in steps.items()}


@cache
def whist_games(players: int) -> tuple[Meeting, ...]:
    """Round by round, for three players or more. All play equally often, and no two are partners twice.

    With 3, 4k or 4k + 1 players, each partners every other once and opposes them twice. With the rest, equal numbers of
    games leave each without one or two partners, and opposing every other once or twice.
    """
    if players == 3:
        return ((0, 1), (2,)), ((1, 2), (0,)), ((2, 0), (1,))
    ring = _Ring(players - (players % 4 == 0))
    differences = ring.differences()
    tries = (_base_round(players, ring, differences, Random(seed)) for seed in count())
    base = next(filter(None, tries))
    return tuple(
        (tuple(ring.moved(player, step) for player in home), tuple(ring.moved(player, step) for player in away))
        for step in range(ring.size)
        for home, away in base
    )


def _base_round(players: int, ring: _Ring, differences: dict[Pair, int], chance: Random) -> list[Meeting] | None:
    kinds = sorted({differences[pair] for pair in combinations(range(players), 2)})
    # Half way round an even ring, a difference brings the same two together twice.
    halfway = ring.size // 2 if ring.size % 2 == 0 else None
    wanted = [kind for kind in kinds if kind != halfway][: players // 4 * 2]
    pairs = _partnerships(players, wanted, differences, chance)
    if pairs is None:
        return None
    costs = {
        (home, away): sum(1 << _BITS * differences[rivals] for rivals in product(home, away))
        for home, away in combinations(pairs, 2)
    }
    empty = {kind: _EMPTY + (kind == halfway) for kind in kinds}
    start = sum(empty[kind] << _BITS * kind for kind in kinds)
    overflow = sum(_OVERFLOW << _BITS * kind for kind in kinds)

    def seatings(waiting: Sequence[Pair], counts: int) -> Iterator[list[Meeting]]:
        if not waiting:
            if all(counts >> _BITS * kind & (1 << _BITS) - 1 > empty[kind] for kind in kinds):
                yield []
            return
        for away in waiting[1:]:
            if not (after := counts + costs[waiting[0], away]) & overflow:
                for rest in seatings([pair for pair in waiting[1:] if pair != away], after):
                    yield [(waiting[0], away), *rest]

    return next(seatings(pairs, start), None)


def _partnerships(
    players: int, wanted: Sequence[int], differences: dict[Pair, int], chance: Random
) -> list[Pair] | None:
    """One pair with each difference and nobody twice, or None if this try runs into a dead end."""
    free, pairs = list(range(players)), []
    for kind in wanted:
        if not (options := [pair for pair in combinations(free, 2) if differences[pair] == kind]):
            return None
        pairs.append(pair := chance.choice(options))
        free = [player for player in free if player not in pair]
    return pairs
