"""What a lens, a sensor, a phone's sharpening and compression do to the light."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator
from numpy.typing import NDArray

from training.canvas import Layer, as_layer


def developed(light: MatLike, rng: Generator, noisiest: float, is_phone: bool = False) -> NDArray[np.uint8]:
    """From linear light at the camera's own resolution to sRGB. A phone has more pixels, and softer ones."""
    if rng.random() < 0.1:
        end = np.round(rng.normal(0, 1.3, 2).clip(-3, 3) * 8).astype(int)
        shake = cv2.line(np.zeros((7, 7), "f"), (24 - end).tolist(), (24 + end).tolist(), 1, 1, cv2.LINE_8, 3)
        light = cv2.filter2D(light, -1, shake / shake.sum())
    light = cv2.GaussianBlur(light, (0, 0), rng.uniform(0.3, 0.85) if rng.random() < 0.85 else rng.uniform(0.85, 1.6))
    if is_phone:
        light = cv2.GaussianBlur(light, (0, 0), rng.uniform(0.4, 1.1))
    levels = cv2.pow(light.clip(1e-5, 1), 1 / rng.uniform(1.9, 2.5))
    luma, red, blue = cv2.split(cv2.cvtColor(levels, cv2.COLOR_RGB2YCrCb))
    grain = rng.standard_normal((3, *luma.shape), np.float32) * np.float32(noisiest * rng.random() ** 2)
    luma += grain[0]
    if is_phone:
        luma = cv2.bilateralFilter(luma, 5, rng.uniform(0.02, 0.1), 3)
    wider = 1 + 0.6 * is_phone
    luma += np.float32(rng.uniform(0, 1.3)) * (luma - cv2.GaussianBlur(luma, (0, 0), wider * rng.uniform(0.7, 1.8)))
    bleed, saturation = rng.uniform(0.4, 1.5) + 0.9 * is_phone, np.float32(rng.uniform(0.8, 1.3))
    chromas = [
        (cv2.GaussianBlur(plane + 2 * noise, (0, 0), bleed) - 0.5) * saturation + 0.5
        for plane, noise in zip((red, blue), grain[1:], strict=True)
    ]
    pixels = cv2.convertScaleAbs(cv2.cvtColor(cv2.merge([luma, *chromas]), cv2.COLOR_YCrCb2BGR).clip(0), alpha=255)
    # Video is compressed harder than any photo.
    quality = rng.uniform(50, 99) if is_phone or rng.random() < 0.75 else rng.uniform(25, 55)
    saved = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(quality)])[1]
    return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR_RGB), np.uint8)


def measured_felt(light: Layer, rng: Generator, error: float) -> Layer:
    """The felt's colour as a reader would measure it from its surroundings, which is never quite right."""
    return as_layer(255 * (light * np.exp(rng.normal(0, error) + rng.normal(0, 0.03, 3))).clip(0, 1) ** (1 / 2.2))
