"""Close views for the finder: a traced tile, given colours, felt, clutter, lamps and a camera."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.canvas import Canvas, Layer, any_colour, no_winks_colour
from training.filming import developed, measured_felt
from training.heaps import TILE_MM, Body, Role, Vector, direction
from training.tiles import BRIGHT_POT, DARK_POT, TILE_PX, TILE_PX_PER_MM, Tile
from winkeye.vision.model import channels
from winkeye.vision.model.channels import FINDER_PX_PER_MM, FINDER_STRIDE, Surface

SIDE_PX = 88
_CELLS = SIDE_PX // FINDER_STRIDE
_CELL_MM = FINDER_STRIDE / FINDER_PX_PER_MM
# A wink that shows less of its face than this isn't marked.
_LEAST_SHOWING = 0.05
_PEAK_MM = 1.5
_ROWS, _COLUMNS = np.indices((_CELLS, _CELLS), np.float32)
UNKNOWN = -9.0


def finder_example(tiles: Sequence[Tile], rng: Generator) -> tuple[Layer, Layer]:
    """The input, and what the output should be. Its last channel is each cell's `Surface`."""
    tile, canvas = tiles[rng.integers(len(tiles))], Canvas(rng, TILE_PX, TILE_PX_PER_MM)
    for _ in range(rng.poisson(0.9)):
        canvas.wear()
    beneath = canvas.clutter() > 127 if rng.random() < 0.12 else np.zeros_like(tile.owners, bool)
    kinds = _coloured(tile, canvas)
    owners = tile.owners.copy()
    surfaces = kinds[owners]
    surfaces[beneath & (owners == 0)] = Surface.CLUTTER
    if rng.random() < 0.14:
        over = (canvas.person() if rng.random() < 0.7 else canvas.clutter()) > 127
        owners[over], surfaces[over] = 0, Surface.CLUTTER
    light = canvas.light(rng.poisson(0.35))
    usual = np.median(light[::24, ::24].reshape(-1, 3), axis=0) * canvas.felt
    exposure = np.exp(rng.uniform(np.log(0.12), np.log(0.85)) * 0.5 + np.log(rng.uniform(0.4, 1.1)) * 0.5) / usual.max()

    # The tile's pixels go to the camera's, which are squashed by its tilt, and from there to the view from above.
    to_view = _turn(rng, FINDER_PX_PER_MM / TILE_PX_PER_MM * np.exp(rng.normal(0, 0.025)), TILE_PX, SIDE_PX)
    to_view[:2, 2] += rng.normal(0, 4, 2)
    along = direction(np.arctan2(*(to_view[:2, :2] @ tile.lean)[::-1]))
    squash = np.eye(2) - np.outer(along, along) * (1 - 1 / np.hypot(1, np.hypot(*tile.lean)))
    zoom = np.exp(rng.uniform(np.log(0.62), np.log(1.75)))
    side = int(SIDE_PX * zoom * 1.1)
    to_camera = np.eye(3)
    to_camera[:2, :2] = zoom * squash
    to_camera[:2, 2] = (side - 1) / 2 - zoom * squash @ np.full(2, (SIDE_PX - 1) / 2)
    seen = cv2.GaussianBlur(canvas.paint * light * np.float32(exposure), (3, 3), 0.62 / zoom)
    seen = cv2.warpAffine(seen, (to_camera @ to_view)[:2], (side, side), borderMode=cv2.BORDER_REPLICATE)
    picture = developed(seen, rng, 0.03)
    view = cv2.warpAffine(picture, to_camera[:2], (SIDE_PX, SIDE_PX), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    to_cells = np.array([(0.5, 0, -0.25), (0, 0.5, -0.25), (0, 0, 1)]) @ to_view
    wanted = _marks(tile, kinds, np.bincount(owners.ravel(), minlength=len(kinds)), to_cells)
    nearest = {"flags": cv2.INTER_NEAREST, "borderMode": cv2.BORDER_REPLICATE}
    wanted[-1] = cv2.warpAffine(surfaces, to_cells[:2], (_CELLS, _CELLS), **nearest)
    return channels.network_input(view, measured_felt(usual * exposure, rng, 0.15)), wanted


def _turn(rng: Generator, scale: float, from_px: int, to_px: int) -> Vector:
    matrix = np.vstack([cv2.getRotationMatrix2D(((from_px - 1) / 2,) * 2, rng.uniform(0, 360), scale), (0, 0, 1)])
    matrix[:2, 2] += (to_px - from_px) / 2
    return matrix


def _coloured(tile: Tile, canvas: Canvas) -> NDArray[np.uint8]:
    """Paints the tile's bodies over the felt, and gives the surface of each owner."""
    rng, pot = canvas.rng, any_colour(canvas.rng, canvas.colours) if canvas.rng.random() < 0.5 else None
    pot = canvas.colours[rng.choice([0, 1, 2, 2, 3])] * np.exp(rng.normal(0, 0.1, 3)) if pot is None else pot
    # Piles of one colour are hard, and corners are full of them.
    favour = rng.dirichlet(np.full(4, rng.choice([0.3, 5, 5, 5])))
    variety = rng.uniform(0.2, 1)
    albedos, kinds = [np.zeros(3)], [Surface.FELT]
    for body in tile.bodies:
        colour = rng.choice(4, p=favour)
        shade = canvas.colours[colour] * np.exp(variety * (rng.normal(0, 0.2) + rng.normal(0, 0.09, 3)))
        albedo, kind = {
            Role.WINK: (no_winks_colour(rng), Surface.OTHER_DISC) if rng.random() < 0.03 else (shade, 1 + colour),
            Role.POTTED: (shade, Surface.POTTED + colour),
            Role.SQUIDGER: (any_colour(rng, canvas.colours), Surface.OTHER_DISC),
            Role.POT: (pot, Surface.POT),
        }[body.role]
        albedos.append(albedo)
        kinds.append(kind)
    on_body = tile.owners > 0
    paint = np.float32(albedos).take(tile.owners[on_body], axis=0)
    if rng.random() < 0.08:
        # Printed, chipped or mottled plastic.
        marks = (canvas.noise(rng.uniform(1.5, 4))[on_body] - rng.uniform(0.5, 1.5)).clip(0, 0.5)[:, None] * 2
        paint += marks * rng.uniform(0.2, 1) * (rng.uniform(0, 0.8) - paint)
    canvas.paint[on_body] = (paint * rng.uniform(0.9, 1.3)).clip(0.004, 0.92)
    dark, bright = tile.lit.astype(np.float32)[..., None]
    bounce = np.float32(np.clip((pot - DARK_POT) / (BRIGHT_POT - DARK_POT), -0.1, 1))
    canvas.paint *= dark + (bright - dark) * bounce
    canvas.paint += tile.gloss.astype(np.float32)[..., None] * np.float32(np.exp(rng.normal(0, 0.35)))
    return np.array(kinds, np.uint8)


def _marks(tile: Tile, kinds: NDArray[np.uint8], areas_px: NDArray[np.intp], to_cells: Vector) -> Layer:
    wanted = np.zeros((channels.SURFACES.start + 1, _CELLS, _CELLS), np.float32)
    wanted[channels.COVERED.start :] = UNKNOWN
    on_felt = [body for body in tile.bodies if body.role in (Role.WINK, Role.SQUIDGER)]
    for body, kind, area_px in zip(tile.bodies, kinds[1:], areas_px[1:], strict=True):
        if body.role is Role.POTTED or area_px < _LEAST_SHOWING * np.pi * (body.radius * TILE_PX_PER_MM) ** 2:
            continue
        apparent = body.centre + tile.lean * (body.underside[0] + body.thickness * (0.8 if kind != Surface.POT else 1))
        column, row, _ = to_cells @ (*((apparent + TILE_MM / 2) * TILE_PX_PER_MM - 0.5), 1)
        spread = _PEAK_MM * (1 if kind < Surface.OTHER_DISC else 1.5) / _CELL_MM
        peak = np.exp(-((_COLUMNS - np.float32(column)) ** 2 + (_ROWS - np.float32(row)) ** 2) / (2 * spread**2))
        if kind == Surface.POT:
            channel = channels.RIM_CENTRE
        elif kind == Surface.OTHER_DISC:
            channel = channels.OTHER_CENTRE
            wanted[channels.OTHER_RADIUS][peak > 0.4] = np.log(body.radius / channels.USUAL_OTHER_RADIUS_MM)
        else:
            channel = 2 * (kind - Surface.WINK) + (body.radius > 9)
            place = next(number for number, other in enumerate(on_felt) if other is body)
            nearest = peak > np.maximum(wanted[channel], 0.4)
            wanted[channels.COVERED][channel][nearest] = _touches(body, on_felt[place + 1 :])
            wanted[channels.COVERING][channel][nearest] = _touches(body, on_felt[:place])
        np.maximum(wanted[channel], peak, out=wanted[channel])
    return wanted


def _touches(body: Body, others: Sequence[Body]) -> bool:
    return any(np.abs(body.centre - other.centre).max() < 37 and body.overlap(other) > 0 for other in others)
