"""The time limit. Only events move time on."""

from dataclasses import dataclass, replace
from enum import StrEnum

LONGEST_LIMIT_S = 24 * 3600


class Mode(StrEnum):
    """The kind of game, which gives its time limit.

    >>> winkeye.Mode.SINGLES.limit_s
    1200.0
    """

    PAIRS = "pairs"
    SINGLES = "singles"
    THREE = "three"

    @property
    def limit_s(self) -> float:
        return 60 * {Mode.PAIRS: 25.0, Mode.SINGLES: 20.0, Mode.THREE: 22.5}[self]


@dataclass(frozen=True)
class Clock:
    limit_s: float
    # Both on the record's time scale. Pauses move `zero_s` on, so rounding errors don't add up shot by shot.
    now_s: float = 0.0
    zero_s: float | None = None
    stopped_s: float | None = None

    @property
    def has_started(self) -> bool:
        return self.zero_s is not None

    @property
    def is_running(self) -> bool:
        return self.has_started and self.stopped_s is None

    @property
    def elapsed_s(self) -> float:
        if self.zero_s is None:
            return 0.0
        return round((self.now_s if self.stopped_s is None else self.stopped_s) - self.zero_s, 6)

    @property
    def remaining_s(self) -> float:
        return max(0.0, round(self.limit_s - self.elapsed_s, 6))

    @property
    def is_up(self) -> bool:
        return self.elapsed_s >= self.limit_s

    def at(self, time_s: float) -> "Clock":
        """A shot may be published after a later event, but the clock never runs backwards."""
        return replace(self, now_s=max(self.now_s, time_s))

    def running(self) -> "Clock":
        """Started, or resumed."""
        return self if self.is_running else Clock(self.limit_s, self.now_s, self.now_s - self.elapsed_s)

    def paused(self) -> "Clock":
        return replace(self, stopped_s=self.now_s) if self.is_running else self
