"""A traced tile, given colours, felt, clutter, lamps and a camera."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.canvas import Canvas, Layer, any_colour, as_layer, no_winks_colour
from training.filming import developed, measured_felt
from training.heaps import TILE_MM, Body, Role, Vector, direction
from training.tiles import BRIGHT_POT, DARK_POT, TILE_PX, TILE_PX_PER_MM, Tile
from winkeye.vision.model.channels import FINDER_PX_PER_MM, Surface, finder_input

# A wink that shows less of its face than this isn't marked.
_LEAST_SHOWING = 0.05


@dataclass(frozen=True, eq=False)
class Shown:
    body: Body
    kind: int
    """Its `Surface`."""
    pixel: Vector
    """Where its upper face seems to be in the view."""
    share: float


@dataclass(frozen=True, eq=False)
class FilmedTile:
    planes: Layer
    lean: Vector
    shown: list[Shown]
    """In the order of landing, without those in the pot."""
    surfaces: NDArray[np.uint8]
    """On the tile's pixels, which `to_view` takes to the view's."""
    to_view: Vector


def close_view(tile: Tile, rng: Generator, side_px: int, is_phone: bool) -> FilmedTile:
    canvas = Canvas(rng, TILE_PX, TILE_PX_PER_MM)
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
    to_view = _turn(rng, FINDER_PX_PER_MM / TILE_PX_PER_MM * np.exp(rng.normal(0, 0.025)), TILE_PX, side_px)
    to_view[:2, 2] += rng.normal(0, 4, 2)
    along = direction(np.arctan2(*(to_view[:2, :2] @ tile.lean)[::-1]))
    squash = np.eye(2) - np.outer(along, along) * (1 - 1 / np.hypot(1, np.hypot(*tile.lean)))
    zoom = np.exp(rng.uniform(np.log(0.95 if is_phone else 0.62), np.log(1.75)))
    side = int(side_px * zoom * 1.1)
    to_camera = np.eye(3)
    to_camera[:2, :2] = zoom * squash
    to_camera[:2, 2] = (side - 1) / 2 - zoom * squash @ np.full(2, (side_px - 1) / 2)
    seen = cv2.GaussianBlur(canvas.paint * light * np.float32(exposure), (3, 3), 0.62 / zoom)
    seen = cv2.warpAffine(seen, (to_camera @ to_view)[:2], (side, side), borderMode=cv2.BORDER_REPLICATE)
    picture = developed(seen, rng, 0.03, is_phone)
    view = cv2.warpAffine(picture, to_camera[:2], (side_px, side_px), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    areas_px, shown = np.bincount(owners.ravel(), minlength=len(kinds)), []
    for body, kind, area_px in zip(tile.bodies, kinds[1:], areas_px[1:], strict=True):
        share = area_px / (np.pi * (body.radius * TILE_PX_PER_MM) ** 2)
        if body.role is not Role.POTTED and share >= _LEAST_SHOWING:
            apparent = body.centre + tile.lean * (
                body.underside[0] + body.thickness * (1 if kind == Surface.POT else 0.8)
            )
            pixel = to_view[:2] @ (*((apparent + TILE_MM / 2) * TILE_PX_PER_MM - 0.5), 1)
            shown.append(Shown(body, int(kind), pixel, share))
    # A calibration knows the camera's angle only roughly.
    lean = to_view[:2, :2] @ tile.lean * TILE_PX_PER_MM / FINDER_PX_PER_MM * rng.normal(1, 0.08) + rng.normal(
        0, 0.05, 2
    )
    planes = finder_input(np.asarray(view, np.uint8), measured_felt(usual * exposure, rng, 0.15), lean)
    return FilmedTile(planes, lean, shown, surfaces, to_view)


def _turn(rng: Generator, scale: float, from_px: int, to_px: int) -> Vector:
    matrix = np.vstack([cv2.getRotationMatrix2D(((from_px - 1) / 2,) * 2, rng.uniform(0, 360), scale), (0, 0, 1)])
    matrix[:2, 2] += (to_px - from_px) / 2
    return matrix


def _beneath(tile: Tile) -> NDArray[np.uint8]:
    """As `Tile.owners`, for what would show through each wink."""
    beneath = np.zeros_like(tile.owners)
    for number, body in enumerate(tile.bodies, 1):
        if body.role is Role.WINK:
            centre = (body.centre + tile.lean * body.underside[0] + TILE_MM / 2) * TILE_PX_PER_MM
            face = np.zeros_like(beneath)
            cv2.circle(face, centre.astype(int).tolist(), round(body.radius * TILE_PX_PER_MM), 1, cv2.FILLED)
            beneath[(face > 0) & (tile.owners > number)] = number
    return beneath


def _coloured(tile: Tile, canvas: Canvas) -> NDArray[np.uint8]:
    """Paints the tile's bodies over the felt, and gives the surface of each owner."""
    rng, pot = canvas.rng, any_colour(canvas.rng, canvas.colours) if canvas.rng.random() < 0.5 else None
    pot = canvas.colours[rng.choice([0, 1, 2, 2, 3])] * np.exp(rng.normal(0, 0.1, 3)) if pot is None else pot
    # Piles of one colour are hard, and corners are full of them.
    favour = rng.dirichlet(np.full(4, rng.choice([0.3, 5, 5, 5])))
    variety = rng.uniform(0.2, 1)
    albedos: list[Layer] = [np.zeros(3, np.float32)]
    kinds: list[int] = [Surface.FELT]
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
    paint = as_layer(albedos).take(tile.owners[on_body], axis=0)
    if rng.random() < 0.12:
        # Translucent plastic is tinted by whatever lies beneath it.
        beneath = as_layer([canvas.felt, *albedos[1:]]).take(_beneath(tile)[on_body], axis=0) / canvas.felt.max()
        paint += np.float32(rng.uniform(0.15, 0.6)) * (np.sqrt(paint) * beneath.clip(0, 1) * 0.7 - paint)
    if rng.random() < 0.08:
        # Printed, chipped or mottled plastic.
        marks = (canvas.noise(rng.uniform(1.5, 4))[on_body] - rng.uniform(0.5, 1.5)).clip(0, 0.5)[:, None] * 2
        paint += marks * rng.uniform(0.2, 1) * (rng.uniform(0, 0.8) - paint)
    canvas.paint[on_body] = (paint * rng.uniform(0.9, 1.3)).clip(0.004, 0.92)
    dark, bright = tile.lit.astype(np.float32)[..., None]
    bounce = as_layer(np.clip((pot - DARK_POT) / (BRIGHT_POT - DARK_POT), -0.1, 1))
    canvas.paint *= dark + (bright - dark) * bounce
    canvas.paint += tile.gloss.astype(np.float32)[..., None] * np.float32(np.exp(rng.normal(0.1, 0.5)))
    return np.array(kinds, np.uint8)
