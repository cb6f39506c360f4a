"""A half-size mat under a camera that looks straight down, drawn quickly enough to film."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, plain_lens
from winkeye.rules.equipment import Mat

MAT = Mat(900.0, 450.0)
SIZE_PX = (1120, 660)
HEIGHT_MM = 1700.0
FELT, TABLE, POT, SKIN = (186, 182, 170), (120, 75, 40), (150, 40, 160), (190, 130, 95)
SHADES = {"blue": (40, 70, 170), "green": (35, 135, 75), "red": (195, 40, 45), "yellow": (215, 195, 45)}
CORNERS = {"blue": (1, 1), "green": (1, -1), "red": (-1, -1), "yellow": (-1, 1)}
# From the corner, for the two large winks and then the four small.
HOMES_MM = [(20, 20), (20, 50), (48, 18), (46, 44), (72, 20), (18, 80)]
NOISE = np.random.default_rng(4).normal(0, 1.5, (SIZE_PX[1] + 7, SIZE_PX[0], 3)).round().astype(np.int16)


def calibration():
    lens = plain_lens(SIZE_PX)
    homography = np.array([(1, 0, lens.centre_px[0]), (0, -1, lens.centre_px[1]), (0, 0, 1.0)])
    return Calibration(SIZE_PX, homography, (0.0, 0.0, HEIGHT_MM), MAT, lens)


def home_mm(name):
    colour, number = name.split("-")
    inset = HOMES_MM[int(number) - 1]
    return tuple(np.multiply(CORNERS[colour], np.subtract((MAT.length_mm / 2, MAT.width_mm / 2), inset)).tolist())


def at_home():
    return {f"{colour}-{number}": home_mm(f"{colour}-{number}") for colour in SHADES for number in range(1, 7)}


@dataclass
class Stage:
    winks: dict = field(default_factory=at_home)
    """Places by name, from the bottom up. The names are the stage's own: a follower chooses its ids."""
    potted: list = field(default_factory=list)
    on_rim: str | None = None
    pot_mm: tuple = (0, 0)
    others: list = field(default_factory=list)
    """A place, a radius and a colour for each squidger or other disc."""
    hand_mm: tuple | None = None
    sleeve: tuple = (40, 50, 110)
    gain: tuple = (1, 1, 1)
    shift_px: tuple = (0, 0)
    blur_px: float = 0.7
    shadow_mm: tuple = (0.5, -0.5)
    is_swapped: bool = False
    frames: int = 0
    _drawn: tuple = ("", None)

    def move(self, name, mm):
        """It lands on top. With no place, it leaves the picture."""
        self.winks.pop(name, None)
        self.potted = [other for other in self.potted if other != name]
        if mm:
            self.winks[name] = mm

    def pot(self, name):
        self.move(name, None)
        self.potted.append(name)

    def frame(self):
        key = repr({name: value for name, value in vars(self).items() if name not in ("frames", "_drawn")})
        if key != self._drawn[0]:
            self._drawn = key, self._draw()
        self.frames += 1
        return cv2.add(self._drawn[1], NOISE[self.frames % 7 :][: SIZE_PX[1]], dtype=cv2.CV_8U)

    def _draw(self):
        fine = 3
        canvas = cv2.resize(np.array([[TABLE]], np.uint8), (SIZE_PX[0] * fine, SIZE_PX[1] * fine))

        def at(mm):
            pixel = calibration().to_pixels(mm)[0] + self.shift_px
            return np.round(((pixel + 0.5) * fine - 0.5) * 16).astype(int).tolist()

        def disc(mm, radius_mm, colour):
            cv2.circle(canvas, at(mm), round(radius_mm * fine * 16 - 6), colour, cv2.FILLED, shift=4)

        def wink(name, mm):
            radius_mm, shade = 11 if name[-1] in "12" else 8, SHADES[name.split("-")[0]]
            disc(mm, radius_mm, [0.8 * channel for channel in shade])
            disc(mm, radius_mm - 0.8, shade)

        half = np.array([MAT.length_mm, MAT.width_mm]) / 2
        cv2.rectangle(canvas, at(-half), at(half), FELT, cv2.FILLED, shift=4)
        for name, mm in self.winks.items():
            disc(np.add(mm, self.shadow_mm), 11 if name[-1] in "12" else 8, [0.7 * channel for channel in FELT])
        for name, mm in self.winks.items():
            wink(name, mm)
        for other in self.others:
            disc(*other)
        disc(self.pot_mm, 24.5, POT)
        disc(self.pot_mm, 19, [0.85 * channel for channel in POT])
        for count, name in enumerate(self.potted):
            wink(name, (8 * np.cos(2.4 * count), 8 * np.sin(2.4 * count)))
        if self.on_rim:
            wink(self.on_rim, (21, 0))
        if self.hand_mm:
            x, y = self.hand_mm
            side = np.copysign(1, y)
            cv2.rectangle(canvas, at((x - 38, y + 90 * side)), at((x + 38, 600 * side)), self.sleeve, -1, shift=4)
            for along in range(0, 70, 10):
                disc((x, y + side * along), 40, SKIN)
        image = cv2.GaussianBlur(cv2.resize(canvas, SIZE_PX, interpolation=cv2.INTER_AREA), (0, 0), self.blur_px)
        return cv2.transform(image, np.diag(np.array(self.gain, float))[:: -1 if self.is_swapped else 1])
