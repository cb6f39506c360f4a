"""Random heaps of winks, squidgers and pots, at rest on a square of felt. Lengths are in millimetres."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.optimize import linprog

Vector = NDArray[np.float64]

TILE_MM = 96.0
POT_FLOOR_MM = 2.0
# A wink that lands on a steeper slope slides off.
_STEEPEST, _STEEPEST_WEDGED = 0.6, 1.0
_POT_BASE_MM = 19.5
# Of the sum of two radii: a close call, a sliver, and anything.
_SHARES_APART = ((0.85, 1.12), (0.06, 0.35), (0.08, 1.1))


class Role(IntEnum):
    WINK = 0
    POTTED = 1
    SQUIDGER = 2
    POT = 3


@dataclass(frozen=True)
class Body:
    role: Role
    centre: Vector
    radius: float
    thickness: float
    underside: Vector
    """Its height at the centre, and its rise for each millimetre of x and y."""

    def top_at(self, points: Vector) -> Vector:
        return np.asarray(self.underside[0] + self.thickness + (points - self.centre) @ self.underside[1:])

    def overlap(self, other: "Body") -> float:
        """Seen from above, a tilted disc is narrower than it is."""
        apart = other.centre - self.centre
        along = apart / (np.hypot(*apart) + 1e-9)
        reaches = (body.radius / np.hypot(1, body.underside[1:] @ along) for body in (self, other))
        return float(sum(reaches) - np.hypot(*apart))


def direction(angle: float | Vector) -> Vector:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


_RING = direction(np.linspace(0, 2 * np.pi, 40, endpoint=False))


def random_heap(rng: Generator, thickness: float, lean: Vector, is_tall: bool) -> list[Body]:
    """In the order of landing, about the tile's middle. Tall piles grow as in play, by shots at the free winks."""
    bodies: list[Body] = []
    pot = None
    if rng.random() < 0.42:
        pot = Body(Role.POT, rng.uniform(-16, 16, 2) - 22 * lean, rng.normal(24, 0.5), rng.normal(38, 1), np.zeros(3))
        for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3, 4, 6, 9])):
            radius = _wink_radius(rng)
            place = pot.centre + direction(rng.uniform(0, 7)) * (16 - radius) * rng.uniform(0.2, 1)
            bodies.append(_landed(Role.POTTED, place, radius, 1.5, bodies, POT_FLOOR_MM))
    on_felt: list[Body] = []
    spread = rng.choice([0.45, 0.7, 0.85])
    for _ in range(rng.integers(3, 15) + 4 * is_tall):
        is_squidger = rng.random() < (0.015 if on_felt else 0.25)
        radius = rng.uniform(12.6, 25.5) if is_squidger else _wink_radius(rng)
        place = rng.uniform(-40, 40, 2)
        if on_felt and rng.random() < spread:
            targets = _uncovered(on_felt) if is_tall and rng.random() < 0.8 else on_felt
            target = targets[rng.integers(len(targets))]
            # Near misses and slight overlaps are the hard cases, so they get more than their share.
            # So do the slivers that a well-aimed squop leaves.
            share = rng.uniform(*_SHARES_APART[rng.choice(3, p=(0.25, 0.2, 0.55))])
            place = target.centre + direction(rng.uniform(0, 7)) * (radius + target.radius) * share
        elif pot and rng.random() < 0.6:
            # A missed pot leaves a wink against the pot, under its lip or behind it.
            away = direction(rng.uniform(0, 7))
            if not is_squidger and rng.random() < 0.2:
                leaning = _leaning(pot, away, radius, thickness, rng.uniform(0.5, 1.2))
                on_felt += [leaning] * all(leaning.overlap(other) < 0 for other in on_felt)
                continue
            place = pot.centre + away * (_POT_BASE_MM + radius + rng.exponential(4))
        if np.abs(place).max() < 44 and (pot is None or np.hypot(*(place - pot.centre)) > _POT_BASE_MM + radius):
            role, thick = (Role.SQUIDGER, rng.uniform(1.2, 4.5)) if is_squidger else (Role.WINK, thickness)
            body = _landed(role, place, radius, thick, on_felt, 0.0)
            on_felt += [body] * bool(np.hypot(*body.underside[1:]) < (_STEEPEST_WEDGED if is_tall else _STEEPEST))
    return [*bodies, *on_felt, *([pot] if pot else [])]


def _leaning(pot: Body, away: Vector, radius: float, thickness: float, tilt: float) -> Body:
    """With one edge on the felt and the other against the pot. `tilt` is in radians."""
    centre = pot.centre + away * (_POT_BASE_MM + radius * np.cos(tilt))
    return Body(Role.WINK, centre, radius, thickness, np.array([radius * np.sin(tilt), *(-np.tan(tilt) * away)]))


def _uncovered(bodies: list[Body]) -> list[Body]:
    return [body for place, body in enumerate(bodies, 1) if all(body.overlap(later) <= 0 for later in bodies[place:])]


def _wink_radius(rng: Generator) -> float:
    return 11.0 if rng.random() < 0.38 else 8.0


def _landed(role: Role, centre: Vector, radius: float, thickness: float, others: list[Body], floor: float) -> Body:
    """It lies in the plane that clears all beneath it and is lowest at its centre."""
    points, heights = [centre + _RING * radius * 0.97], [np.full(len(_RING), floor)]
    for other in others:
        rims = np.concatenate(
            [body + _RING * (r - 0.15) for body, r in ((centre, radius), (other.centre, other.radius))]
        )
        shared = rims[(np.hypot(*(rims - centre).T) <= radius) & (np.hypot(*(rims - other.centre).T) <= other.radius)]
        points.append(shared)
        heights.append(other.top_at(shared))
    offsets, underside = np.concatenate(points) - centre, np.array([floor, 0, 0])
    if len(offsets) > len(_RING):
        planes = np.column_stack([np.ones(len(offsets)), offsets])
        lowest = linprog([1, 0, 0], A_ub=-planes, b_ub=-np.concatenate(heights), bounds=(None, None)).x
        assert lowest is not None
        underside = lowest
    return Body(role, centre, radius, thickness, underside)
