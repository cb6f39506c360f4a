"""Replay grows in step with a record, and one more event costs the same however long the game.

Run `python -m benchmarks.replay`. It exits with status 1 if a ratio is over its limit.
"""

import statistics
import sys
import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from winkeye.rules.equipment import Colour
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.formats.state_json import state_to_json
from winkeye.rules.play.events import Amend, Event, Shot, Undo
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.record import Record
from winkeye.rules.position import FULL_SET, Position, Squop, State

SHORT, LONG = 200, 2000
REPLAY_LIMIT = 12.0
ONE_MORE_LIMIT = 1.3
# Close together, so that the longest game is still in play at its end.
EVENTS_APART_S = 0.1


def shot(index: int) -> Shot:
    winks = [
        replace(wink, state=State.FREE, seen=True, mm=(30.0 * n - 350, 100.0 + 20 * (n == index % 24)))
        for n, wink in enumerate(FULL_SET.values())
    ]
    return Shot(time_s=index * EVENTS_APART_S, position=Position.of(winks, [Squop("blue-1", "green-1")]))


def revised(index: int) -> Event:
    """A shot, an amend of it, an undo of the amend and an undo of that undo."""
    time_s = index * EVENTS_APART_S
    if index % 4 == 1:
        return Amend(time_s=time_s, event=index - 1, position=shot(index).position)
    return Undo(time_s=time_s, event=index - 1) if index % 4 else shot(index)


def record(event: Callable[[int], Event], length: int) -> Record:
    return Record(first=Colour.BLUE, events=tuple(map(event, range(length))))


def read_and_replay(data: object) -> Game:
    return replay(record_from_json(data))


def one_more(game: Game, event: Event) -> object:
    return state_to_json(game.after(event).state)


def report(name: str, short: Callable[[], object], long: Callable[[], object], runs: tuple[int, int]) -> float:
    """The median ratio of processor times, taken in turn so that a busy machine slows both alike."""
    pairs = [
        [
            timeit.timeit(work, timer=time.process_time, number=n) / n
            for work, n in zip((short, long), runs, strict=True)
        ]
        for _ in range(7)
    ]
    short_ms, long_ms = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    ratio = statistics.median(long_s / short_s for short_s, long_s in pairs)
    print(f"{name:36}{short_ms:10.2f} ms{long_ms:10.2f} ms{ratio:8.2f}")
    return ratio


def main() -> bool:
    print(f"{'Events':36}{SHORT:13}{LONG:13}{'Ratio':>8}")
    passed = True
    for name, event in (("shots", shot), ("mostly revisions", revised)):
        short, long = (partial(read_and_replay, record_to_json(record(event, n))) for n in (SHORT, LONG))
        passed &= report(f"Read and replay: {name}", short, long, (LONG // SHORT, 1)) <= REPLAY_LIMIT

    games = [replay(record(shot, n)) for n in (SHORT, LONG)]
    for name, event in (("shot", shot), ("undo", lambda n: Undo(time_s=n * EVENTS_APART_S, event=n - 2))):
        more, much_more = (partial(one_more, game, event(game.event_count)) for game in games)
        passed &= report(f"One more {name}, with the state's JSON", more, much_more, (200, 200)) <= ONE_MORE_LIMIT
    return passed


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
