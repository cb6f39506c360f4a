"""Answers a reading's questions from the truth, as a player standing at the table would."""

from collections import Counter
from types import ModuleType
from typing import Any

from winkeye.readings.reading import Reading
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.position_json import position_to_json
from winkeye.rules.position import Position, State
from winkeye.rules.scoring import points_on_tiddlies, score_of


def settles_the_score(reading: Reading, truth: dict[str, Any], grader: ModuleType, most_answers: int) -> bool:
    """Whether the 7-point score is right and beyond doubt once the first few questions are answered."""
    for _ in range(most_answers):
        if reading.score_certain or not reading.doubts:
            break
        picks = []
        for choice in reading.doubts[0].choices:
            errors = [_errors(answer.applied_to(reading.position), truth, grader) for answer in choice.answers]
            picks.append(errors.index(min(errors)))
        reading = reading.settled(0, picks)
    fair = [{Colour(name): count for name, count in counts.items()} for counts in grader.fair_counts(truth)]
    if reading.score is None:
        return reading.certain and reading.tiddlies in fair
    return reading.score_certain and reading.score in [score_of(points_on_tiddlies(counts)) for counts in fair]


def _errors(position: Position, truth: dict[str, Any], grader: ModuleType) -> tuple[int, int, int]:
    """Wrong winks in the pot, wrong squops among the winks that were seen, then other wrong states."""
    said = Counter((wink.colour.value, wink.state.value) for wink in position.winks)
    true = Counter((wink["colour"], wink["state"]) for wink in truth["winks"])
    wrong = (said - true) + (true - said)
    tally, _ = grader.compare(truth, position_to_json(position))
    potted = sum(count for (_, state), count in wrong.items() if state == State.POTTED)
    return potted, tally["squops_false"] - tally["squops_found"], wrong.total()
