"""A video's time, which starts at 0, never runs backwards, and distrusts a stamp that leaps."""

import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TypeVar

AnyFrame = TypeVar("AnyFrame")

# A camera may drop frames for this long. A longer step, or one further back, is a clock being set or a file joined on.
LONGEST_DROP_S, MOST_BACKWARDS_S = 60.0, 1.0


@dataclass(frozen=True)
class Moment:
    time_s: float
    leaps: int
    """How often, so far, the stamps have leapt by a time that nobody can know. Each counts as one frame's time."""


def timed(stamped: Iterable[tuple[float, AnyFrame]]) -> Iterator[tuple[Moment, AnyFrame]]:
    """Each stamp is taken as the median of it and its neighbours, so that a lone fault is lost."""
    time_s, step_s, leaps, last_s = 0.0, 0.0, 0, None
    for this, following in pairwise(chain(stamped, [None])):
        assert this
        stamp_s, frame = this
        if last_s is None:
            last_s = min(stamp_s, following[0]) if following else stamp_s
        else:
            stamp_s = statistics.median((last_s, stamp_s, following[0] if following else last_s + LONGEST_DROP_S))
            if -MOST_BACKWARDS_S <= stamp_s - last_s <= LONGEST_DROP_S:
                step_s, last_s = max(stamp_s - last_s, 0), max(stamp_s, last_s)
            else:
                leaps, last_s = leaps + 1, stamp_s
            time_s += step_s
        yield Moment(time_s, leaps), frame
