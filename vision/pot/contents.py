"""What can be seen inside the pot."""

from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Floats, Mask
from winkeye.calibration.palette import TO_RGB, hue_gap, hues
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, Colour, Size
from winkeye.vision.mat.circles import disc_sums, edge_field, ring_votes
from winkeye.vision.mat.top_view import grown
from winkeye.vision.piles.discs import Indices
from winkeye.vision.piles.look import Look
from winkeye.vision.pot.finding import Pot

_WALL_MM = 2.5
# A tenth of a small wink.
_SURE_MM2 = 20.0
# A small wink's face is 201 mm², and blur spreads a bright one.
_MORE_THAN_SMALL_MM2 = 290.0
# Shares of a circle that edges follow. The floor's grain and glints give a little by themselves.
_FAINT_OUTLINE = 0.28
_SURE_OUTLINE = 0.32


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A wink seen in the pot."""

    colour: Colour
    size: Size | None
    apparent_mm: Points
    area_mm2: float
    sure: bool


@dataclass(frozen=True, eq=False)
class PotContents:
    glimpses: tuple[Glimpse, ...]
    floor_seen: float
    """The share of the floor that the camera can see."""
    camouflaged: Colour | None
    """The colour of wink that looks like the pot."""


def look_in_pot(pot: Pot, look: Look) -> PotContents:
    window, scale = pot.patch.window, pot.patch.window.px_per_mm
    opening = window.distance_mm(pot.rim_mm) < pot.rim_radius_mm - _WALL_MM
    floor = window.distance_mm(pot.base_mm) < POT_BASE_RADIUS_MM - _WALL_MM
    smooth = cv2.GaussianBlur(pot.patch.shades, (0, 0), 0.8 * scale).astype(np.float32)
    wall = np.median(smooth[opening & (window.distance_mm(pot.rim_mm) > pot.rim_radius_mm - 2 * _WALL_MM)], axis=0)
    gaps = hue_gap(hues(look.palette.shades[: len(Colour)]), float(hues(pot.shade[None])[0]))
    camouflaged = int(gaps.argmin()) if gaps.min() < 40 else None

    labels = _labels(smooth, wall, pot.shade, look, camouflaged)
    edges = edge_field(pot.patch.shades, scale, 0.6 * look.noise[0]) * opening
    showing = {
        colour: grown(grown((labels == row) & opening, -1.2 * scale), 1.2 * scale)
        for row, colour in enumerate(Colour)
        if row != camouflaged
    }
    glimpses = [_by_colour(pot, colour, mine, edges) for colour, mine in showing.items() if mine.any()]
    colour = None if camouflaged is None else list(Colour)[camouflaged]
    if colour:
        bare = opening & floor & ~grown(np.any(list(showing.values()), axis=0), 2 * scale)
        glimpses += _by_outline(pot, colour, bare, edges * bare)
    return PotContents(tuple(glimpses), float((floor & opening).sum() / floor.sum()), colour)


def _labels(shades: Floats, wall: Floats, rim: Floats, look: Look, camouflaged: int | None) -> Indices:
    """The nearest colour by proportions of red, green and blue. The light in a pot is dim, and takes the pot's tint."""
    tint = np.maximum(TO_RGB @ rim, 0.01)
    tint /= tint.max()
    own = -1 if camouflaged is None else camouflaged
    examples = [(own, TO_RGB @ wall), (own, TO_RGB @ rim), (own, TO_RGB @ rim + 0.12)]
    for row, shade in enumerate(look.palette.shades[: len(Colour)]):
        examples += [
            (row, np.maximum(TO_RGB @ shade, 0.02) * (0.7 - share + share * tint) + 0.02) for share in (0, 0.2, 0.4)
        ]
    directions = np.array([rgb / np.linalg.norm(rgb) for _, rgb in examples], np.float32)
    nearest: Indices = ((shades @ TO_RGB.T) @ directions.T).argmax(axis=-1)
    return np.array([row for row, _ in examples], np.intp)[nearest]


def _by_colour(pot: Pot, colour: Colour, mine: Mask, edges: Floats) -> Glimpse:
    window = pot.patch.window
    area_mm2 = float(mine.sum() / window.px_per_mm**2)
    (large, _), (small, _) = (_best_circle(pot, size, mine, edges) for size in Size)
    is_small = area_mm2 < _MORE_THAN_SMALL_MM2 and small > max(0.55, large)
    rows, columns = np.nonzero(mine)
    middle = window.to_mm((columns.mean(), rows.mean()))
    return Glimpse(colour, Size.SMALL if is_small else None, middle, area_mm2, sure=area_mm2 > _SURE_MM2)


def _by_outline(pot: Pot, colour: Colour, bare: Mask, edges: Floats) -> list[Glimpse]:
    """A wink of the pot's own colour shows only as a faint circle on the floor."""
    circles = {size: _best_circle(pot, size, bare, edges) for size in Size}
    size = max(circles, key=lambda size: circles[size][0])
    votes, centre_mm = circles[size]
    return [Glimpse(colour, size, centre_mm, 0.0, sure=votes > _SURE_OUTLINE)] if votes > _FAINT_OUTLINE else []


def _best_circle(pot: Pot, size: Size, mine: Mask, edges: Floats) -> tuple[float, Points]:
    window = pot.patch.window
    radius = size.radius_mm * window.px_per_mm
    filled = disc_sums(mine.astype(np.float32), radius) / (np.pi * radius**2)
    low_in_pot = pot.base_mm + 0.15 * (pot.rim_mm - pot.base_mm)
    can_lie = window.distance_mm(low_in_pot) < POT_BASE_RADIUS_MM - size.radius_mm
    _, votes, _, cell = cv2.minMaxLoc(ring_votes(edges, radius) * can_lie * (filled > 0.25))
    return votes, window.to_mm(cell)
