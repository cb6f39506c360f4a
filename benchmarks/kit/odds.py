"""Sets each answer's stated likelihood beside whether it was true, to show whether the odds are honest."""

from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from benchmarks.kit.grading import Figures

_BANDS = (0.0, 0.03, 0.1, 0.3, 0.7, 0.9, 0.97, 1.0)


def claims(reading: dict[str, Any], truth: dict[str, Any], grader: ModuleType) -> Iterator[tuple[float, bool]]:
    """A likelihood and its outcome for each number offered for the pot, and each answer about two known winks."""
    true_ids = {wink_id: wink["id"] for wink_id, wink in grader.match(truth, reading).items()}
    squops = {(squop["over"], squop["under"]) for squop in truth["squops"]}
    close = {frozenset((pair["over"], pair["under"])) for pair in truth["close_calls"]}
    for doubt in reading.get("doubts", ()):
        for choice in doubt["choices"]:
            answers = [answer for answer in choice["answers"] if not answer.get("none")]
            pair = frozenset(true_ids.get(wink) for answer in answers for both in answer["apart"] for wink in both)
            if doubt["kind"] == "pot":
                potted = sum((w["colour"], w["state"]) == (choice["label"].lower(), "potted") for w in truth["winks"])
                yield from ((answer["likelihood"], int(answer["label"]) == potted) for answer in answers)
            elif pair and None not in pair and pair not in close:
                real = {squop for squop in squops if set(squop) == pair}
                for answer in answers:
                    said = {(true_ids[squop["over"]], true_ids[squop["under"]]) for squop in answer["squops"]}
                    yield answer["likelihood"], said == real


def reliability(outcomes: Iterable[tuple[float, bool]]) -> Figures:
    likelihoods, were_true = np.array(list(outcomes), float).T
    bands = np.digitize(likelihoods, _BANDS[1:-1])
    return {
        f"{_BANDS[band]:.0%} to {_BANDS[band + 1]:.0%}": {
            "answers": int((bands == band).sum()),
            "stated": round(likelihoods[bands == band].mean(), 3),
            "true": round(were_true[bands == band].mean(), 3),
        }
        for band in np.unique(bands)
    }
