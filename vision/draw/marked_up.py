"""The marked-up photo, with each pile enlarged beside it."""

import math
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image, Points
from winkeye.calibration.whole_mat.corners import corners_px
from winkeye.readings.reading import Reading
from winkeye.rules.equipment import POT_HEIGHT_MM, POT_RIM_RADIUS_MM, Colour
from winkeye.rules.position import Position, State, Wink
from winkeye.rules.scoring import tiddlies
from winkeye.rules.words.notation import score_text
from winkeye.vision.pipeline import PhotoReading

Ink = tuple[int, int, int]

INKS: dict[Colour, Ink] = {
    Colour.BLUE: (60, 140, 255),
    Colour.GREEN: (0, 220, 130),
    Colour.RED: (255, 70, 70),
    Colour.YELLOW: (255, 225, 0),
}
WHITE, BLACK, PAPER, DOUBT = (255, 255, 255), (0, 0, 0), (28, 30, 34), (255, 120, 255)
_PHOTO_PX = 1600
_TILE_PX = 300
_LINE_PX = 24
_TURN = np.linspace(0, 2 * np.pi, 49)
CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1)


def jpeg(image: Image, longest_px: int) -> bytes:
    shrink = min(1.0, longest_px / max(image.shape[:2]))
    small = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()


def marked_up(photo: PhotoReading) -> Image:
    """Whole outlines are free winks and dotted ones are squopped. Piles are numbered, and doubtful winks get a `?`."""
    image, calibration, reading = photo.image, photo.calibration, photo.reading
    zoom = _PHOTO_PX / max(image.shape[:2])
    overview = cast(Image, cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    if calibration.mat:
        trace(overview, corners_px(calibration)[[0, 1, 2, 3, 0]] * zoom, WHITE)
    placed = [wink for wink in reading.position.winks if wink.pixel and wink.state is not State.POTTED]
    for wink in placed:
        _mark(overview, _outline(calibration, wink) * zoom, wink)

    tiles = []
    for number, pile in enumerate(_piles(reading, placed), 1):
        outlines = np.vstack([_outline(calibration, wink) for wink in pile])
        write(overview, str(number), (outlines[:, 0].max() * zoom + 2, outlines[:, 1].min() * zoom + 6), WHITE)
        tiles.append(_tile(photo, outlines, pile, f"{number}"))
    if pot := photo.scene.pot:
        rim = calibration.to_pixels(pot.base_mm + POT_RIM_RADIUS_MM * CIRCLE, POT_HEIGHT_MM)
        tiles.append(_tile(photo, rim, [], f"pot: {_potted(reading.position)}"))
    return _page(overview, tiles, _caption(reading))


def trace(canvas: Image, points: Points, ink: Ink, dotted: bool = False) -> None:
    fine = np.round(np.clip(points, -1e6, 1e6) * 16).astype(np.int32)
    strokes = [fine[start : start + 2] for start in range(0, len(fine) - 1, 3)] if dotted else [fine]
    cv2.polylines(canvas, strokes, False, BLACK, 2, cv2.LINE_AA, 4)
    cv2.polylines(canvas, strokes, False, ink, 1, cv2.LINE_AA, 4)


def write(canvas: Image, text: str, at: Sequence[float], ink: Ink, size: int = 16) -> None:
    font = cv2.FontFace("uni")
    for (across, down), colour in (
        ((-1, -1), BLACK),
        ((1, 1), BLACK),
        ((-1, 1), BLACK),
        ((1, -1), BLACK),
        ((0, 0), ink),
    ):
        cv2.putText(canvas, text, (round(at[0]) + across, round(at[1]) + down), colour, font, size)


def in_rows(tiles: Sequence[Image], per_row: int) -> Image:
    """Tiles of one size, laid out left to right."""
    padded = [*tiles, *[np.full_like(tiles[0], PAPER)] * (-len(tiles) % per_row)]
    return np.vstack([np.hstack(padded[start : start + per_row]) for start in range(0, len(padded), per_row)])


def _outline(calibration: Calibration, wink: Wink) -> Points:
    assert wink.pixel
    return calibration.to_pixels(calibration.to_mm(wink.pixel) + wink.size.radius_mm * CIRCLE)


def _mark(canvas: Image, outline: Points, wink: Wink) -> None:
    trace(canvas, outline, WHITE if wink.state is State.UNPLAYED else INKS[wink.colour], wink.state is State.SQUOPPED)


def _piles(reading: Reading, placed: Sequence[Wink]) -> list[list[Wink]]:
    """Winks joined by squops or by a close call."""
    links = [{squop.over, squop.under} for squop in reading.position.squops]
    links += [set(doubt.winks) for doubt in reading.doubts if doubt.kind == "close_call"]
    groups: list[set[str]] = []
    for link in links:
        groups = [group for group in groups if not group & link] + [link.union(*(g for g in groups if g & link))]
    return [pile for group in groups if (pile := [wink for wink in placed if wink.id in group])]


def _tile(photo: PhotoReading, outlines: Points, pile: Sequence[Wink], title: str) -> Image:
    low, high = outlines.min(axis=0), outlines.max(axis=0)
    zoom = _TILE_PX / (1.35 * float((high - low).max()))
    shift = _TILE_PX / 2 - zoom * (low + high) / 2
    matrix = np.column_stack([np.eye(2) * zoom, shift])
    tile = cast(Image, cv2.warpAffine(photo.image, matrix, (_TILE_PX, _TILE_PX), flags=cv2.INTER_CUBIC))
    doubted = {wink for doubt in photo.reading.doubts for wink in doubt.winks}
    for wink in pile:
        outline = _outline(photo.calibration, wink) * zoom + shift
        _mark(tile, outline, wink)
        label = f"{wink.colour[0].upper()}{wink.id.rpartition('-')[2]}{'?' * (wink.id in doubted)}"
        write(tile, label, (outline[:-1].mean(axis=0) - (10, -6)).tolist(), DOUBT if wink.id in doubted else WHITE)
    write(tile, title, (8, 22), WHITE, 18)
    cv2.rectangle(tile, (0, 0), (_TILE_PX, _TILE_PX), PAPER, 4)
    return tile


def _potted(position: Position) -> str:
    counts = {colour: position.count(colour, State.POTTED) for colour in Colour}
    return ", ".join(f"{count} {colour[0].upper()}" for colour, count in counts.items() if count) or "empty"


def _caption(reading: Reading) -> list[tuple[str, Ink]]:
    counts = "   ".join(f"{colour} {count}" for colour, count in tiddlies(reading.position).items())
    score = f"   score {score_text(reading.score)}" if reading.score else ""
    verdict = "certain" if reading.certain else "provisional" if reading.whole_mat else "part of the mat only"
    lines = [
        (f"{counts}{score}   ({verdict})", WHITE),
        ("Whole outline: free.   Dotted: squopped.   White: unplayed.", WHITE),
    ]
    return lines + [(f"? {doubt.message}", DOUBT) for doubt in reading.doubts]


def _page(overview: Image, tiles: Sequence[Image], caption: Sequence[tuple[str, Ink]]) -> Image:
    rows, columns = overview.shape[:2]
    left_rows, left_columns = rows + _LINE_PX * (len(caption) + 1), max(columns, 1100)
    side = in_rows(tiles, math.ceil(len(tiles) / max(1, round(left_rows / _TILE_PX)))) if tiles else overview[:0, :0]
    page = np.full((max(left_rows, len(side)), left_columns + side.shape[1], 3), PAPER, np.uint8)
    page[:rows, :columns], page[: len(side), left_columns:] = overview, side
    for line, (text, ink) in enumerate(caption, 1):
        write(page, text, (10, rows + line * _LINE_PX), ink)
    return page
