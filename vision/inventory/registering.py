"""Lays one photo's discs over another's, by the pot and the winks."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from winkeye.rules.equipment import Colour
from winkeye.rules.evidence import Candidate

Places = NDArray[np.complex128]

# Two readings of one wink, in millimetres: a sliver is badly placed, and a close-up's scale is a few per cent out.
_SAME_PLACE_MM, _SCALE_ERROR = 6.0, 0.06
# The pot counts as this many winks, since a turn about one wink alone is no fit.
_POT_WEIGHT = 2.0


def places_of(candidates: Sequence[Candidate]) -> Places:
    return np.array([complex(*each.mm or ()) for each in candidates], complex)


def registered(
    mine: Sequence[Candidate], theirs: Sequence[Candidate]
) -> tuple[tuple[complex, complex], dict[int, int]]:
    """The turn and the shift that take their places to mine, and which of mine each of theirs is."""
    here, there = places_of(mine), places_of(theirs)
    alike = _colours(mine) @ _colours(theirs).T > 0
    is_as_far = abs(abs(here)[:, None] - abs(there)) < _SAME_PLACE_MM + _SCALE_ERROR * abs(there)
    best: tuple[float, tuple[complex, complex], dict[int, int]] = (0.0, (1, 0), {})
    for one, other in np.argwhere(alike & is_as_far).tolist():
        turn, shift = np.exp(1j * (np.angle(here[one]) - np.angle(there[other]))), 0j
        for slack in (_SCALE_ERROR, _SCALE_ERROR / 2, _SCALE_ERROR / 4):
            misfits = abs(here[:, None] - (turn * there + shift)) / (_SAME_PLACE_MM + slack * abs(there))
            gains = np.clip(1 - misfits**2, 0, 1) * alike
            ends = np.array([each for each in zip(*linear_sum_assignment(-gains), strict=True) if gains[each]], int)
            rows, columns = ends.reshape(-1, 2).T
            design = np.vstack([np.column_stack([there[columns], np.ones(len(rows))]), (0, _POT_WEIGHT)])
            turn, shift = np.linalg.lstsq(design, np.append(here[rows], 0))[0]
        if (gain := gains[rows, columns].sum()) > best[0] and abs(math.log(abs(turn))) < 2 * _SCALE_ERROR:
            best = gain, (turn, shift), dict(zip(columns.tolist(), rows.tolist(), strict=True))
    return best[1:]


def _colours(candidates: Sequence[Candidate]) -> NDArray[np.float64]:
    return np.asarray(np.array([each.weights for each in candidates]).reshape(-1, len(Colour), 2).sum(axis=2))
