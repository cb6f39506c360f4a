"""Flat painting in linear light: felt and its marks, clutter, hands and the room's lamps."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from training.heaps import Vector, direction

Layer = NDArray[np.float32]

# In degrees: navy to sky, grass to teal, maroon to scarlet, and amber to lemon.
_HUES = np.array([(200, 242), (110, 188), (332, 372), (30, 62)])
_LEAST_BLUE_TO_GREEN = 26
_SKINS = np.array([(232, 188, 165), (222, 172, 142), (192, 138, 98), (150, 100, 68), (108, 72, 54)])


def as_layer(values: ArrayLike) -> Layer:
    return np.asarray(values, np.float32)


def from_hsv(hue: float, saturation: float, value: float) -> Layer:
    return as_layer(cv2.cvtColor(as_layer([[[hue % 360, saturation, value]]]), cv2.COLOR_HSV2RGB)[0, 0] ** 2.2)


def set_of_colours(rng: Generator) -> Layer:
    """Blue, green, red and yellow as one maker might mix them. Shape (4, 3)."""
    hues = rng.uniform(*_HUES.T)
    hues[1] = min(hues[1], hues[0] - _LEAST_BLUE_TO_GREEN)
    values = rng.uniform((0.3, 0.25, 0.42, 0.78), (0.95, 0.88, 1, 1))
    return np.array([from_hsv(*hsv) for hsv in zip(hues, rng.uniform(0.5, 0.97, 4), values, strict=True)])


def felt_colour(rng: Generator) -> Layer:
    if rng.random() < 0.78:
        return as_layer(rng.uniform(0.25, 0.8) * np.exp(rng.normal(0, 0.04, 3) + rng.normal(0.04, 0.08) * _WARMTH))
    return from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.45), rng.uniform(0.36, 0.85))


_WARMTH = np.array([1, 0.1, -1.2], np.float32)


def lamp_colour(rng: Generator) -> Layer:
    """What is left of the lamps' colour after the camera's white balance."""
    warmth = rng.normal(0.02, rng.choice([0.08, 0.08, 0.25]))
    return as_layer(np.exp(warmth * _WARMTH + rng.normal(0, 0.04, 3), dtype="f"))


def no_winks_colour(rng: Generator) -> Layer:
    hue, saturation, value = [(0, 0, 0.1), (40, 0.04, 0.93), (0, 0, 0.5), (285, 0.6, 0.5)][rng.integers(4)]
    return from_hsv(hue, saturation, value) * np.exp(rng.normal(0, 0.05, 3), dtype="f")


def any_colour(rng: Generator, colours: Layer) -> Layer:
    """Often a wink's, since those are the hardest to tell from winks."""
    luck = rng.random()
    if luck < 0.75:
        return colours[rng.integers(4)] if luck < 0.45 else no_winks_colour(rng)
    return from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.9), rng.uniform(0.15, 1))


class Canvas:
    """A square of felt. Places and lengths are in millimetres from its first corner."""

    def __init__(self, rng: Generator, side_px: int, px_per_mm: float) -> None:
        self.rng, self.side_px, self.px_per_mm, self.side_mm = rng, side_px, px_per_mm, side_px / px_per_mm
        self.colours, self.felt = set_of_colours(rng), felt_colour(rng)
        tone = 1 + rng.uniform(0, 0.09) * self.noise(1.2) + rng.uniform(0, 0.04) * self.noise(rng.uniform(3, 25))
        self.paint: Layer = tone[..., None] * self.felt

    def noise(self, grain_mm: float) -> Layer:
        cells = min(int(self.side_mm / grain_mm) + 2, self.side_px)
        coarse = self.rng.standard_normal((cells, cells), np.float32)
        return as_layer(cv2.resize(coarse, (self.side_px,) * 2, interpolation=cv2.INTER_CUBIC))

    def anywhere(self, beyond_mm: float = 0) -> Vector:
        return self.rng.uniform(-beyond_mm, self.side_mm + beyond_mm, 2)

    def blank(self) -> NDArray[np.uint8]:
        return np.zeros((self.side_px,) * 2, np.uint8)

    def stroke(self, mask: NDArray[np.uint8], start: Vector, end: Vector, width_mm: float) -> NDArray[np.uint8]:
        width_px = width_mm * self.px_per_mm
        first, last = self._fine([start, end]).tolist()
        cv2.line(mask, first, last, 255 * min(width_px, 1), max(round(width_px), 1), cv2.LINE_AA, 3)
        return mask

    def polygon(self, corners: ArrayLike) -> NDArray[np.uint8]:
        cv2.fillPoly(mask := self.blank(), [self._fine(corners)], 255, cv2.LINE_AA, 3)
        return mask

    def box(self, centre: Vector, half_mm: ArrayLike) -> NDArray[np.uint8]:
        axes = direction(self.rng.uniform(0, 7) + np.array([0, np.pi / 2]))
        return self.polygon(centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half_mm @ axes)

    def lay(self, mask: NDArray[np.uint8], colour: Layer, opacity: float = 1.0) -> None:
        left, top, width, height = cv2.boundingRect(mask)
        part = np.s_[top : top + height, left : left + width]
        colour = colour[part] if colour.ndim == 3 else colour
        self.paint[part] += (mask[part] * np.float32(opacity / 255))[..., None] * (colour - self.paint[part])

    def blurred(self, mask: NDArray[np.uint8], sigma_mm: float) -> NDArray[np.uint8]:
        side = max(round(2.4 * sigma_mm * self.px_per_mm), 1) | 1
        return np.asarray(cv2.blur(cv2.blur(mask, (side, side)), (side, side)), np.uint8)

    def wear(self) -> None:
        """Something that lies in the felt and hides nothing: fluff, a line, a crease, a stain or printing."""
        rng, mask, here = self.rng, self.blank(), self.anywhere()
        ink, opacity, luck = any_colour(rng, self.colours), rng.uniform(0.6, 1), rng.integers(6)
        if luck == 0:
            for start in (self.anywhere() for _ in range(6)):
                self.stroke(mask, start, start + rng.normal(0, rng.choice([2, 10]), 2), 0.5)
            ink, opacity = self.felt * 0.2, rng.uniform(0.2, 0.7)
        elif luck == 1:
            reach = direction(rng.uniform(0, 7)) * rng.uniform(20, 300)
            self.stroke(mask, here - reach, here + reach, rng.uniform(0.5, 4.5))
        elif luck == 2:
            mask = self.blurred(self.stroke(mask, here, self.anywhere(200), rng.uniform(3, 12)), 2)
            ink, opacity = self.felt * rng.choice([0.5, 1.5]), rng.uniform(0.1, 0.4)
        elif luck == 3:
            self.stroke(mask, here, here + rng.normal(0, 6, 2), rng.uniform(12, 70))
            mask, ink = self.blurred(mask, rng.uniform(1.5, 4)), self.felt * as_layer([0.9, 0.75, 0.5])
        else:
            if luck == 4:
                ring_px, line_px = (int(rng.uniform(*span) * self.px_per_mm) for span in ((7, 45), (1, 4)))
                centre = tuple((here * self.px_per_mm).astype(int).tolist())
                cv2.circle(mask, centre, ring_px, 255, line_px + 1, cv2.LINE_AA)
                spot = here + rng.normal(0, 6, 2)
                self.stroke(mask, spot, spot, rng.uniform(3, 30 if ring_px > 25 * self.px_per_mm else 9))
            letters = "".join(rng.choice(list("ABCDGMOQSTUWabceow03689"), rng.integers(2, 9)))
            corner = tuple(((here - (15, 0)) * self.px_per_mm).astype(int).tolist())
            size = rng.uniform(0.4, 1.4) * self.px_per_mm
            cv2.putText(mask, letters, corner, cv2.FONT_HERSHEY_DUPLEX, size, 255, int(rng.integers(1, 4)))
        self.lay(mask, ink, opacity)

    def clutter(self) -> NDArray[np.uint8]:
        """Lays a pen, a phone, a score sheet, a mug or the table beyond the felt, and gives its mask."""
        rng, luck, colour = self.rng, self.rng.integers(5), any_colour(self.rng, self.colours)
        here = self.anywhere(25 * bool(luck))
        if luck == 0:
            reach = direction(rng.uniform(0, 7)) * rng.uniform(45, 75)
            start = here + reach * rng.uniform(-1, 1)
            mask = self.stroke(self.blank(), start - reach, start + reach, rng.uniform(6, 14))
        elif luck == 1:
            mask = self.box(here, rng.uniform((18, 35), (45, 80)))
        elif luck == 2:
            mask = self.box(here, rng.uniform((35, 50), (105, 150)))
            colour = as_layer(rng.uniform(0.85, 0.95) * np.exp(rng.normal(0, 0.03, 3)))
        elif luck == 3:
            mask = self.stroke(self.blank(), here, here + rng.normal(0, 30, 2) * rng.integers(2), rng.uniform(64, 100))
        else:
            outward = direction(rng.uniform(0, 7))
            edge, along = self.side_mm * (0.5 + outward * rng.uniform(0.1, 0.6)), outward[::-1] * (900, -900)
            mask = self.polygon([edge - along, edge + along, edge + 2000 * outward])
            colour = colour if rng.random() < 0.5 else from_hsv(rng.uniform(15, 40), *rng.uniform(0.3, 0.8, 2))
        self._cast(mask, 2)
        self.lay(mask, self._cloth(colour) if rng.random() < 0.4 else colour)
        return mask

    def limb(self, tip: Vector) -> NDArray[np.uint8]:
        """The shape of a hand and an arm that reach for a place."""
        rng, mask, back = self.rng, self.blank(), direction(self.rng.uniform(0, 7))
        size, across = rng.uniform(0.85, 1.35), back[::-1] * (1, -1) * rng.choice([-1, 1])
        axes = np.array([back, across]) * size
        for finger, knuckle in (((0, 0), 0), ((6, -20), -16), ((14, 20), 16), ((36, 40), 32), ((45, -50), -36)):
            end = tip + (finger + rng.normal(0, (9, 3))) @ axes
            self.stroke(mask, end, tip + (100, knuckle) @ axes, rng.uniform(14, 20) * size)
        self.stroke(mask, tip + (108, 0) @ axes, tip + (135, 0) @ axes, 80 * size)
        return self.stroke(mask, tip + (135, 0) @ axes, tip + (450, rng.normal(0, 90)) @ axes, 62 * size)

    def person(self) -> NDArray[np.uint8]:
        """Lays a hand, or a sleeve, a shoulder or a head, and gives its mask."""
        rng, here = self.rng, self.anywhere(25)
        if rng.random() < 0.55:
            mask = self.limb(here)
            colour = as_layer((_SKINS[rng.integers(len(_SKINS))] / 255) ** 2.2 * np.exp(rng.normal(0, 0.08, 3)))
        else:
            width_mm, away = rng.uniform(70, 420), direction(rng.uniform(0, 7))
            start = here + away * width_mm * rng.uniform(0, 0.45)
            mask = self.stroke(self.blank(), start, start + away * rng.uniform(0, 600), width_mm)
            is_pale = rng.random() < 0.3
            colour = self._cloth(self.felt * rng.uniform(0.6, 1.5) if is_pale else any_colour(rng, self.colours))
        self._cast(mask, 12)
        depth_mm = cv2.distanceTransform((mask > 127).astype(np.uint8), cv2.DIST_L2, 3) / self.px_per_mm
        rounded = 1 - rng.uniform(0.25, 0.7) * (1 - np.sqrt(np.minimum(depth_mm / rng.uniform(8, 30), 1)))
        mask = self.blurred(mask, rng.uniform(0.3, 2.5))
        self.lay(mask, as_layer(colour * rounded[..., None]))
        return mask

    def light(self, shadows: int) -> Layer:
        """Lamps of several colours, with people's shadows and bands of sun."""
        rng = self.rng
        field: Layer = np.exp(0.1 * self.noise(rng.uniform(150, 900)))[..., None] * lamp_colour(rng)
        for _ in range(shadows):
            if rng.random() < 0.5:
                mask = self.limb(self.anywhere())
            else:
                mask = self.stroke(self.blank(), self.anywhere(40), self.anywhere(400), rng.uniform(30, 300))
            mask = self.blurred(mask, float(np.exp(rng.uniform(0.3, 3.4))))
            gain = rng.uniform(1.2, 2.3) if rng.random() < 0.12 else rng.uniform(0.42, 0.9)
            tint = np.exp(rng.normal(0, rng.choice([0.02, 0.12]), 3))
            field *= 1 + mask[..., None] * as_layer((gain * tint - 1) / 255)
        return field

    def _cloth(self, colour: Layer) -> Layer:
        """Plain, striped or checked, with folds."""
        rng, other = self.rng, any_colour(self.rng, self.colours)
        places = np.arange(self.side_px, dtype=np.float32) / self.px_per_mm / rng.uniform(2, 14)
        mix = np.zeros((self.side_px,) * 2, np.float32)
        waves = direction(rng.uniform(0, 7) + np.array([0, np.pi / 2])).astype("f")[: rng.integers(3)]
        for across, down in waves:
            mix += (np.sin(across * places + down * places[:, None]) > 0.35) / np.float32(len(waves))
        folds = np.exp(rng.uniform(0.08, 0.35) * self.noise(rng.uniform(12, 60)))
        return as_layer((colour + mix[..., None] * (other - colour)) * folds[..., None])

    def _cast(self, mask: NDArray[np.uint8], height_mm: float) -> None:
        shadow = np.roll(self.blurred(mask, height_mm), int(self.rng.normal(0, height_mm) * self.px_per_mm), axis=0)
        self.paint *= (1 - shadow * np.float32(self.rng.uniform(0, 0.45) / 255))[..., None]

    def _fine(self, places_mm: ArrayLike) -> NDArray[np.int32]:
        return np.asarray(np.round((np.asarray(places_mm) * self.px_per_mm - 0.5) * 8), np.int32)
