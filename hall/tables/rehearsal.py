"""A rehearsal at a table, during which nothing that its camera sees is recorded."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from winkeye.recorder.live.rehearsal import Drill, Outcome
from winkeye.recorder.live.stills import Still
from winkeye.recorder.misreadings import report_of
from winkeye.recorder.watching.outputs import Check
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.position_json import position_to_json
from winkeye.rules.play.game import Game

# A page that is closed or left open mustn't keep a real game from being recorded.
ENDS_UNWATCHED_S = 30.0
ENDS_IDLE_S = 600.0

NOTICE = "The camera is being rehearsed, so no shot is recorded. Finish the rehearsal in this table's set-up."


@dataclass(frozen=True)
class Attempt:
    jpeg: bytes
    still: Still
    checks: Sequence[Check]
    outcome: Outcome


@dataclass
class Rehearsal:
    attempts: dict[Drill, Attempt] = field(default_factory=dict)
    """The last at each step."""
    _ends_s: float = field(default_factory=lambda: time.monotonic() + ENDS_UNWATCHED_S)
    _tried_s: float = field(default_factory=time.monotonic)

    @classmethod
    def before(cls, game: Game) -> "Rehearsal":
        if game.state.clock.has_started and not (game.state.is_over or game.heading.void):
            message = "A game is in play at this table. Rehearse once it is over, or press “New game” first."
            raise WinkeyeError("bad_request", message)
        return cls()

    @property
    def is_on(self) -> bool:
        return time.monotonic() < self._ends_s

    def keep_on(self) -> None:
        if self.is_on:
            self._ends_s = min(time.monotonic() + ENDS_UNWATCHED_S, self._tried_s + ENDS_IDLE_S)

    def add(self, drill: Drill, attempt: Attempt) -> None:
        self.attempts, self._tried_s = self.attempts | {drill: attempt}, time.monotonic()
        self.keep_on()

    def end(self) -> None:
        self._ends_s = 0.0

    def report(self, mat: Mat) -> bytes:
        documents = {
            f"{drill}.json": {
                **asdict(each.still),
                "position": each.still.position and position_to_json(each.still.position),
                "checks": [asdict(check) for check in each.checks],
                **asdict(each.outcome),
            }
            for drill, each in self.attempts.items()
        }
        return report_of({f"{drill}.jpg": each.jpeg for drill, each in self.attempts.items()}, documents, mat)
