"""Wide views for the scout: discs and a pot among people, their shadows and their things."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.canvas import Canvas, Layer, any_colour, as_layer
from training.filming import developed, measured_felt
from training.heaps import Vector, direction
from winkeye.vision.model.channels import SCOUT_PX_PER_MM, SCOUT_STRIDE, Mark, network_input

SIDE_PX = 96
_FINER = 1.5


def scout_examples(rng: Generator) -> list[tuple[Layer, Layer]]:
    """The input, and what the output should be."""
    canvas = Canvas(rng, round(SIDE_PX * _FINER), SCOUT_PX_PER_MM * _FINER)
    discs, pot, obstructed = canvas.blank(), canvas.blank(), canvas.blank()
    for _ in range(rng.poisson(2)):
        canvas.wear()
    centre, spread_mm = canvas.anywhere(), rng.choice([25, 50, 120])
    for _ in range(rng.choice([0, 2, 6, 14, 24])):
        discs |= _disc(canvas, centre + rng.normal(0, spread_mm, 2))
    if rng.random() < 0.45:
        _pot(canvas, centre + rng.normal(0, 30, 2), pot)
    for _ in range(rng.poisson(0.85)):
        obstructed |= canvas.person() if rng.random() < 0.7 else canvas.clutter()
    light = canvas.light(rng.poisson(1.2))
    usual = np.quantile(light[::12, ::12].reshape(-1, 3), rng.uniform(0.4, 0.9), axis=0) * canvas.felt
    exposure = rng.uniform(0.1, 0.85) / usual.max()
    picture = developed(canvas.paint * light * np.float32(exposure), rng, 0.02)
    view = np.asarray(cv2.resize(picture, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA), np.uint8)

    wanted = np.zeros((len(Mark), SIDE_PX // SCOUT_STRIDE, SIDE_PX // SCOUT_STRIDE), np.float32)
    for mark, mask in ((Mark.DISC, discs & ~obstructed), (Mark.POT, pot & ~obstructed), (Mark.OBSTRUCTION, obstructed)):
        wanted[mark] = cv2.resize(mask, wanted.shape[1:], interpolation=cv2.INTER_AREA) / 255
    # A cell with any fair part of a disc in it is worth a closer look.
    wanted[Mark.DISC] = np.minimum(4 * wanted[Mark.DISC], 1)
    return [(network_input(view, measured_felt(usual * exposure, rng, 0.25)), wanted)]


def _disc(canvas: Canvas, centre: Vector) -> NDArray[np.uint8]:
    rng, is_wink = canvas.rng, canvas.rng.random() < 0.9
    width_mm = rng.choice([16, 16, 22]) if is_wink else rng.uniform(25, 51)
    colour = canvas.colours[rng.integers(4)] if is_wink else any_colour(rng, canvas.colours)
    gloss = rng.uniform(0, 0.6 if rng.random() < 0.15 else 0.08)
    cast = centre + rng.normal(0, 1.2, 2)
    canvas.lay(canvas.stroke(canvas.blank(), cast, cast, width_mm), canvas.felt * 0.6)
    mask = canvas.stroke(canvas.blank(), centre, centre, width_mm - 2)
    canvas.lay(mask, as_layer(colour + gloss))
    return mask


def _pot(canvas: Canvas, base: Vector, rim_mask: NDArray[np.uint8]) -> None:
    rng, colour = canvas.rng, any_colour(canvas.rng, canvas.colours)
    rim = base + direction(rng.uniform(0, 7)) * 38 * np.tan(np.radians(rng.uniform(0, 58)))
    shadow = canvas.blurred(canvas.stroke(canvas.blank(), base, base + rng.normal(0, 25, 2), 44), 4)
    canvas.lay(shadow, canvas.felt * 0, rng.uniform(0.1, 0.45))
    canvas.lay(canvas.stroke(canvas.blank(), base, rim, 37), colour * rng.uniform(0.4, 0.9))
    canvas.lay(canvas.stroke(rim_mask, rim, rim, 47), colour + np.float32(rng.uniform(0, 0.1)))
    opening = canvas.stroke(canvas.blank(), rim, rim, 41)
    canvas.lay(opening, colour * rng.uniform(0.35, 0.9))
    for place in base + rng.normal(0, 4, (rng.integers(4), 2)):
        potted = canvas.stroke(canvas.blank(), place, place, rng.choice([16, 22]))
        canvas.lay(potted & opening, canvas.colours[rng.integers(4)] * 0.6)
