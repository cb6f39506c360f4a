"""Draws winks on a small mat, from straight above, in shades and light that are random but seeded."""

import colorsys
from dataclasses import dataclass, field
from itertools import combinations

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration
from winkeye.rules.equipment import Colour, Mat, Size
from winkeye.rules.position import FULL_SET
from winkeye.vision.pipeline import Options, read_image

MAT = Mat(640, 400)
# Hues in degrees, from maroon to scarlet, amber to lemon and grass to teal.
HUES = {"blue": (208, 236), "green": (125, 172), "red": (335, 365), "yellow": (40, 60)}


@dataclass
class Disc:
    colour: str
    radius: float
    x: float
    y: float

    @property
    def sort(self):
        return self.colour, "large" if self.radius == 11 else "small"


def large(colour, x, y):
    return Disc(colour, 11, x, y)


def small(colour, x, y):
    return Disc(colour, 8, x, y)


@dataclass
class Drawing:
    discs: list
    """From the bottom up."""
    potted: list = field(default_factory=list)
    seed: int = 0
    px_per_mm: float = 1.7
    shadow_mm: tuple | None = None
    extras: list = field(default_factory=list)
    """Ends, width in mm and colour of strokes drawn over everything: arms, pens and stains."""

    @property
    def calibration(self):
        size = np.round(np.array([MAT.length_mm, MAT.width_mm]) * self.px_per_mm).astype(int)
        homography = np.array([[self.px_per_mm, 0, size[0] / 2], [0, -self.px_per_mm, size[1] / 2], [0, 0, 1]])
        return Calibration(tuple(size.tolist()), homography, (0, 0, 1e5), MAT)

    def read(self, any_set=False):
        return read_image(self.photo(), "drawing", Options(self.calibration, any_set=any_set)).reading

    def photo(self):
        random = np.random.default_rng(self.seed)
        shades = {
            name: colorsys.hsv_to_rgb(
                random.uniform(*hues) / 360 % 1,
                random.uniform(0.6, 0.85),
                random.uniform(0.8, 0.95) if name == "yellow" else random.uniform(0.4, 0.8),
            )
            for name, hues in HUES.items()
        } | {"orange": (0.9, 0.45, 0.15), "black": (0.12, 0.12, 0.12)}
        shadow = np.array(self.shadow_mm or random.uniform(-0.9, 0.9, 2))
        width, height = self.calibration.size_px
        canvas = np.full((height, width, 3), random.uniform(0.7, 0.82), np.float32)

        def paint(x, y, radius, shade, opacity=1.0):
            column, row = self.calibration.to_pixels((x, y))[0]
            reach = radius * self.px_per_mm + 2
            top, left = max(int(row - reach), 0), max(int(column - reach), 0)
            part = canvas[top : int(row + reach) + 1, left : int(column + reach) + 1]
            rows, columns = np.indices(part.shape[:2])
            cover = np.clip(radius * self.px_per_mm + 0.5 - np.hypot(rows + top - row, columns + left - column), 0, 1)
            part += (np.array(shade, np.float32) - part) * (opacity * cover)[..., None]

        def lay(disc, light=1.0):
            paint(disc.x + shadow[0], disc.y + shadow[1], disc.radius + 0.2, (0, 0, 0), 0.3)
            paint(disc.x, disc.y, disc.radius, np.multiply(shades[disc.colour], light * random.uniform(0.93, 1.05)))

        for disc in self.discs:
            lay(disc)
        for radius, light in ((24, 1.0), (22.5, 0.7), (18, 0.85)):
            paint(0, 0, radius, np.multiply(shades["red"], light))
        for disc in self.potted:
            lay(disc, 0.75)
        for start, end, width_mm, shade in self.extras:
            ends = self.calibration.to_pixels([start, end]).round().astype(int).tolist()
            cv2.line(canvas, *ends, shade, round(width_mm * self.px_per_mm))

        lamp = np.array([1 + random.uniform(-0.05, 0.15), 1, 1 - random.uniform(-0.05, 0.2)], np.float32)
        falloff = np.linspace(0.85, 1.05, width, dtype=np.float32)[:, None]
        image = 255 * cv2.GaussianBlur(canvas, (0, 0), 0.8) * lamp * falloff
        image += 2 * random.standard_normal((height, width, 1), np.float32)
        encoded = cv2.imencode(
            ".jpg", np.clip(image, 0, 255).astype(np.uint8)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 90]
        )
        return np.ascontiguousarray(cv2.imdecode(encoded[1], cv2.IMREAD_COLOR)[..., ::-1])

    @property
    def tiddlies(self):
        covered = {id(under) for under, over in combinations(self.discs, 2) if overlap_mm(under, over) > 0}
        counts = dict.fromkeys(Colour, 0)
        for disc in self.discs:
            if disc.radius <= 11 and MAT.behind_baseline_mm((disc.x, disc.y)) < 0:
                counts[disc.colour] += id(disc) not in covered
        for disc in self.potted:
            counts[disc.colour] += 3
        return counts


def overlap_mm(one, other):
    return one.radius + other.radius - np.hypot(one.x - other.x, one.y - other.y)


def with_the_rest(discs, potted=(), lacking=(), **options):
    """The rest of the set waits in its corners, none touching, but for the sorts in `lacking`."""
    rest = [(wink.colour.value, wink.size.value) for wink in FULL_SET.values()]
    for sort in [disc.sort for disc in (*discs, *potted) if disc.radius <= 11] + list(lacking):
        if sort in rest:
            rest.remove(sort)
    corners = dict(zip(Colour, [(1, -1), (-1, -1), (-1, 1), (1, 1)], strict=True))
    waiting = []
    for colour, size in rest:
        slot = sum(disc.colour == colour for disc in waiting)
        x, y = np.multiply(corners[colour], (300 - 28 * (slot % 2), 180 - 28 * (slot // 2)))
        waiting.append(Disc(colour, Size(size).radius_mm, x, y))
    return Drawing(waiting + list(discs), list(potted), **options)


def random_game(seed):
    """Sixteen winks are played, and about half of them land on another. No overlap is a close call."""
    random = np.random.default_rng(seed)
    discs = []
    for wink in random.permutation(list(FULL_SET.values()))[:16]:
        while True:
            target = discs[random.integers(len(discs))] if discs and random.random() < 0.5 else None
            distance, angle = random.uniform(6, 15) if target else random.uniform(45, 150), random.uniform(0, 2 * np.pi)
            x, y = (
                distance * np.cos(angle) + (target.x if target else 0),
                distance * np.sin(angle) + (target.y if target else 0),
            )
            disc = Disc(wink.colour.value, wink.size.radius_mm, x, y)
            if np.hypot(x, y) > 38 and all(abs(overlap_mm(disc, other)) > 0.5 for other in discs):
                discs.append(disc)
                break
    return with_the_rest(discs, seed=seed, px_per_mm=random.uniform(0.9, 2.0))
