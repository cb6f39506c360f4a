"""A picture of each stage of a reading, to show where a misreading came from."""

from collections.abc import Iterator
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Image
from winkeye.calibration.light import Floats
from winkeye.calibration.palette import TO_RGB
from winkeye.rules.equipment import Colour
from winkeye.vision.draw.marked_up import CIRCLE, DOUBT, INKS, PAPER, WHITE, in_rows, marked_up, trace, write
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.piles.discs import CENTRE, NO_WINK, RADIUS
from winkeye.vision.piles.painting import Painting
from winkeye.vision.piles.samples import Samples
from winkeye.vision.piles.seen_winks import Pile
from winkeye.vision.pipeline import PhotoReading

_TILE_PX = 200
# Felt is drawn light grey, so that what is brighter than it still shows.
_FELT_LEVEL = 200


def stages(photo: PhotoReading) -> Iterator[tuple[str, Image]]:
    """Each with a name that sorts in the order of the stages."""
    scene, survey = photo.scene, photo.scene.survey
    yield "1-mat", _outline_of_view(photo)
    yield "2-from-above", survey.view
    yield "3-even-light", cast(Image, cv2.divide(survey.view, survey.felt, scale=_FELT_LEVEL))
    found = np.where(survey.things[..., None], survey.view, np.array(PAPER, np.uint8))
    found[scene.hidden] = DOUBT
    if scene.pot:
        trace(found, survey.window.to_cells(scene.pot.rim_mm + scene.pot.rim_radius_mm * CIRCLE), WHITE)
    yield "4-things", found
    yield "5-colours", _swatches(scene)
    if scene.winks:
        yield "6-piles", in_rows([_fitted(scene, pile) for pile in reversed(scene.piles) if pile.winks], 2)
    yield "7-reading", marked_up(photo)


def _outline_of_view(photo: PhotoReading) -> Image:
    """A grid of 100 mm squares, as the calibration would lay it on the felt."""
    window, zoom = photo.scene.survey.window, 1600 / max(photo.image.shape[:2])
    canvas = cast(Image, cv2.resize(photo.image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    rows, columns = window.shape
    step = 100 * window.px_per_mm
    lines = [((x, 0), (x, rows - 1)) for x in (*np.arange(0, columns, step), columns - 1)]
    lines += [((0, y), (columns - 1, y)) for y in (*np.arange(0, rows, step), rows - 1)]
    for start, end in lines:
        trace(canvas, photo.calibration.to_pixels(window.to_mm(np.linspace(start, end, 40))) * zoom, WHITE)
    return canvas


def _as_colours(shades: Floats) -> Image:
    return cast(Image, np.clip(shades @ TO_RGB.T * _FELT_LEVEL, 0, 255).astype(np.uint8))


def _swatches(scene: Scene) -> Image:
    tiles = [np.full((80, 160, 3), _as_colours(shade)) for shade in scene.appearance.palette.shades]
    for row, tile in enumerate(tiles):
        write(tile, list(Colour)[row], (10, 46), WHITE)
    return np.hstack(tiles)


def _fitted(scene: Scene, pile: Pile) -> Image:
    """The patch, the discs that explain it, and what they leave unexplained."""
    window = pile.patch.window
    samples = Samples.of(pile.patch, scene.appearance, thinned=False)
    residuals = samples.as_picture(Painting(pile.discs, samples).residuals, window.shape)
    zoom = _TILE_PX / max(window.shape)
    seen, left_over = (
        cast(
            Image, cv2.warpAffine(_as_colours(shades), np.eye(2, 3) * zoom, (_TILE_PX, _TILE_PX), flags=cv2.INTER_CUBIC)
        )
        for shades in (pile.patch.shades, 2 * residuals + np.array([0.6, 0, 0], np.float32))
    )
    outlined = seen.copy()
    inks = (INKS[wink.colour] for wink in pile.winks)
    for values, is_wink in zip(pile.discs.values, pile.discs.rows != NO_WINK, strict=True):
        trace(
            outlined, window.to_cells(values[CENTRE] + values[RADIUS] * CIRCLE) * zoom, next(inks) if is_wink else WHITE
        )
    return np.hstack([seen, outlined, left_over])
