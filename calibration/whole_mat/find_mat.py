"""Finding the mat in a picture, with no markers."""

import itertools
from collections.abc import Iterator

import numpy as np

from winkeye.calibration.geometry import Calibration, Image, Lens, Points, corners_mm, plain_lens, size_of
from winkeye.calibration.whole_mat.centre_pot import has_pot
from winkeye.calibration.whole_mat.edge_fit import fitted_to_edges, view_through
from winkeye.calibration.whole_mat.outlines import Outline, rough_outlines
from winkeye.calibration.whole_mat.snapping import MatFit, proposals
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat

_MOST_OUTLINES = 4
_MOST_CANDIDATES = 3
# A fit this good, with a pot, needs no rival from another outline.
_CONVINCING_MISFIT = 8.0
_NO_POT_MISFIT = 25.0
# Fits that are this much worse than the best aren't worth polishing.
_RIVAL_MISFIT = 7.0
# A rough outline may be the table's: this far out, as a share of the mat's width.
_TABLE_MARGIN = 0.3
# A mat lies askew on its table by a degree or two.
_SKEW = 0.035
# Or it may be the mat's own, and a little too small.
_OVERSHOOT = 0.04
# A first guess at the lens that is out by this much bows the sides enough to hide a faint edge.
_BOWING_K1 = 0.025


def mat_candidates(image: Image, mat: Mat = TOURNAMENT_MAT, lens: Lens | None = None) -> list[Calibration]:
    """Calibrations that fit the picture, best first, with +x to its right or top. A `lens` that is given is held."""
    ranked: list[MatFit] = []
    for outline in _outlines(image, mat, lens):
        rough = view_through(facing_right(outline.corners_px), size_of(image), mat, outline.lens)
        fits = _fits(image, rough, mat, hold_lens=lens is not None)
        if fits and abs(fits[0].view.lens.k1 - rough.lens.k1) > _BOWING_K1:
            fits = _fits(image, fits[0].view, mat, hold_lens=False) or fits
        ranked += fits
        if any(proposal.misfit < _CONVINCING_MISFIT for proposal in ranked):
            break
    distinct: list[Calibration] = []
    for proposal in sorted(ranked, key=lambda proposal: proposal.misfit):
        if not any(_agree(proposal.view, view, mat) for view in distinct):
            distinct.append(proposal.view)
    return distinct[:_MOST_CANDIDATES]


def _outlines(image: Image, mat: Mat, lens: Lens | None) -> Iterator[Outline]:
    """Grain in a table can pass for edges that the lens has bowed, so a straight lens is tried as well."""
    outlines = rough_outlines(image, mat, lens, _MOST_OUTLINES)
    yield from outlines
    if lens is None and any(abs(outline.lens.k1) > _BOWING_K1 for outline in outlines):
        yield from rough_outlines(image, mat, plain_lens(size_of(image)), _MOST_OUTLINES)


def _fits(image: Image, rough: Calibration, mat: Mat, hold_lens: bool) -> list[MatFit]:
    """The best few mats on or inside an outline, polished."""
    fits: list[MatFit] = []
    found = proposals(image, rough, mat, *(share * mat.width_mm for share in (_TABLE_MARGIN, _OVERSHOOT, _SKEW)))
    for proposal in itertools.islice(found, _MOST_CANDIDATES):
        if any(proposal.misfit > rival.misfit + _RIVAL_MISFIT for rival in fits):
            break
        if view := fitted_to_edges(image, proposal.view, mat, hold_lens):
            fits.append(MatFit(view, proposal.misfit + (0 if has_pot(image, view) else _NO_POT_MISFIT)))
    return fits


def facing_right(corners_px: Points) -> Points:
    """Clockwise corners that start with a long side, given a half turn if that points +x rightwards or upwards."""
    right, down = corners_px[1] + corners_px[2] - corners_px[0] - corners_px[3]
    return corners_px if right > down else np.roll(corners_px, 2, axis=0)


def _agree(one: Calibration, other: Calibration, mat: Mat) -> bool:
    corners = corners_mm(mat)
    return bool(np.abs(other.to_mm(one.to_pixels(corners)) - corners).max() < 0.007 * mat.width_mm)
