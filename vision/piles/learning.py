"""Learn from the plainest winks how this picture shows them."""

from dataclasses import replace

import numpy as np

from winkeye.calibration.palette import learn_palette
from winkeye.vision.mat.patches import Patch
from winkeye.vision.mat.survey import Survey
from winkeye.vision.piles.appearance import Appearance
from winkeye.vision.piles.discs import COLUMNS, DARKNESS, HALO, RADIUS, row_of
from winkeye.vision.piles.first_guess import face_of, first_guess, likely_discs
from winkeye.vision.piles.fitting import Fitter
from winkeye.vision.piles.painting import Painting
from winkeye.vision.piles.samples import Samples

# Even in a perfect picture, a painting of flat discs is only this close, in luma and in chroma.
_LEAST_NOISE = np.array([0.02, 0.016])
_EXAMPLES = 5
_ROUNDS = 3
_SURE = 0.7
_MOST_SWELL_MM = 0.6


def learn_appearance(survey: Survey, patches: list[Patch]) -> Appearance:
    """The smallest patches are mostly lone winks, so they are the examples."""
    appearance = _first_guess(survey, patches)
    plain = (patch for patch in patches if patch.detections[0].chance > _SURE)
    plainest = sorted(plain, key=lambda patch: int(patch.coloured.sum()))[:_EXAMPLES]
    examples = {patch: first_guess(patch, _fitter(patch, appearance)) for patch in plainest}
    for _ in range(_ROUNDS if examples else 0):
        paintings = []
        for patch, discs in examples.items():
            fitter = _fitter(patch, appearance)
            examples[patch] = fitter.fit(discs, steps=3)
            paintings.append(Painting(examples[patch], fitter.samples))
        appearance = _matched(appearance, paintings)
    return appearance


def _fitter(patch: Patch, appearance: Appearance) -> Fitter:
    return Fitter(Samples.of(patch, appearance, thinned=False), appearance)


def _first_guess(survey: Survey, patches: list[Patch]) -> Appearance:
    winks = [(patch, disc) for patch in patches for disc in likely_discs(patch.detections) if disc.colour]
    faces = [face_of(patch, disc) for patch, disc in winks]
    shades = np.array([shade for shade, _ in faces], np.float32).reshape(-1, 3)
    weights = np.array(
        [min(area_mm2, 100) * disc.chance for (_, area_mm2), (_, disc) in zip(faces, winks, strict=True)], np.float32
    )
    palette = learn_palette(shades, np.array([row_of(disc.colour) for _, disc in winks], np.intp), weights)
    px_per_mm = survey.calibration.px_per_mm()
    blur_mm = 0.2 + 0.3 / px_per_mm
    usual = np.zeros(COLUMNS, np.float32)
    usual[DARKNESS] = 0.3
    return Appearance(palette, px_per_mm, (0.04, 0.02), (blur_mm, 1.5 * blur_mm), usual)


def _matched(appearance: Appearance, paintings: list[Painting]) -> Appearance:
    measures = [[_measure(painting, is_luma) for is_luma in (True, False)] for painting in paintings]
    softer, noise = np.median(measures, axis=0).T
    luma_blur, chroma_blur = (appearance.blur_mm * np.exp(np.clip(1.2 * softer, -0.5, 0.5))).tolist()
    luma_noise, chroma_noise = np.hypot(noise, _LEAST_NOISE).tolist()

    values = np.vstack([painting.discs.values for painting in paintings])
    radii_mm = [disc.radius_mm for painting in paintings for disc in painting.discs.detections]
    usual = np.zeros(COLUMNS, np.float32)
    usual[DARKNESS : HALO + 1] = np.median(values[:, DARKNESS : HALO + 1], axis=0)
    swell_mm = np.median([0, *values[:, RADIUS] - radii_mm])
    usual[RADIUS] = np.clip(swell_mm, -_MOST_SWELL_MM, _MOST_SWELL_MM)
    return replace(appearance, noise=(luma_noise, chroma_noise), blur_mm=(luma_blur, chroma_blur), usual=usual)


def _measure(painting: Painting, is_luma: bool) -> tuple[float, float]:
    """How much softer than painted the edges are, as a logarithm, and the noise that is left."""
    part = (painting.felt < 0.9) & (painting.is_luma == is_luma)
    if not part.any():
        return 0.0, 0.0
    blurring = -(painting.edge_derivatives(len(painting.discs)) * painting.inside_mm).sum(axis=0)[part]
    weighted, residuals = blurring * painting.weights[part], painting.residuals[part]
    return float(weighted @ residuals / (weighted @ blurring + 1e-6)), float(np.quantile(np.abs(residuals), 0.68))
