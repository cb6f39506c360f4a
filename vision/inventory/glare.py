"""A wink that mirrors a lamp can be as pale as the felt, so that nothing stands out but its rim."""

import cv2
import numpy as np

from winkeye.calibration.palette import TO_LUMA_CHROMA
from winkeye.rules.equipment import Size
from winkeye.vision.mat.circles import edge_field, ring_votes
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import grown

_FAINT_EDGE = 0.04
# The share of a circle that edges must follow. Stains, fluff and pencil lines give up to a third.
_WHOLE_RIM = 0.4


def washed_out_sizes(survey: Survey) -> set[Size]:
    """The sizes of wink of which a rim shows on what was taken for bare felt."""
    scale = survey.window.px_per_mm
    shades = cv2.transform(survey.view / (survey.felt + np.float32(1)), TO_LUMA_CHROMA).astype(np.float32)
    edges = edge_field(shades, scale, _FAINT_EDGE) * survey.shown
    bare = ~grown(survey.things | survey.obstructed, 4 * scale) & grown(survey.shown, -10 * scale)
    return {size for size in Size if (ring_votes(edges, size.radius_mm * scale)[bare] > _WHOLE_RIM).any()}
