"""A result costs at most twice as much with 100 stored tournaments as with one, and a late entry holds up no table.

Run `python -m benchmarks.tournaments`. It exits with status 1 if a figure is over its limit.
"""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.kit.serving import Server, scorer_at
from benchmarks.kit.verdicts import median_ms, median_ratio, print_load, within
from winkeye.hall.storage.database import Database
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.hall.tournaments.programme import fixture_heading
from winkeye.rules.formats.event_json import event_from_json
from winkeye.rules.formats.shapes import Json
from winkeye.rules.tournaments.tournament import MOST_ENTRANTS, Format, Team, Tournament, drawn

MANY, PAIRS, TABLES = 100, 12, 6
RESULT_LIMIT, DELAY_LIMIT_S = 2.0, 0.25
LATE_ENTRIES, ROUNDS_BEFORE_THEM = 3, 3
RESULT = {"type": "result", "score": "5-2"}


def pairs(count: int) -> tuple[Team, ...]:
    return tuple((f"Home {number}", f"Away {number}") for number in range(count))


def store_finished(folder: Path, count: int) -> None:
    with closing(Database(folder)) as database:
        log = Log(database)
        tournaments = Tournaments(database, log)
        plan = drawn(Tournament(0, "Past", Format.ALL_PLAY_ALL, pairs(PAIRS), tuple(range(1, TABLES + 1))))
        for _ in range(count):
            with database.transaction():
                number = tournaments.add(plan, None)
            progress = tournaments.one(number)
            with database.transaction():
                for fixture in progress.fixtures:
                    stored = log.begin(fixture.table, fixture_heading(progress, fixture), listed=True)
                    tournaments.link(stored.id, fixture.id)
                    log.append(stored, event_from_json(RESULT, 0))


def draw(server: Server, entrants: int, tables: int) -> Json:
    plan = {"name": "Today", "format": "all_play_all", "entrants": pairs(entrants), "tables": tables}
    return server.post("/api/tournaments", plan)


def play(server: Server, fixture: Json) -> float:
    """How long the result took to be saved and to show in the standings."""
    server.post(f"/api/tables/{fixture['table']}/games", {"fixture": fixture["id"]})
    began_s = time.perf_counter()
    server.post(f"/api/tables/{fixture['table']}/events", RESULT)
    server.client.get(f"/api/tournaments/{fixture['tournament']}").raise_for_status()
    return time.perf_counter() - began_s


def result_ratio(alone: Server, crowded: Server) -> float:
    draws = (draw(server, PAIRS, TABLES)["fixtures"] for server in (alone, crowded))
    times_s = [(play(alone, one), play(crowded, other)) for one, other in zip(*draws, strict=True)]
    few, many = zip(*times_s, strict=True)
    print(f"A result: {median_ms(few)} with one tournament, {median_ms(many)} with {MANY}")
    return median_ratio(many, few)


def late_entry_delay_s(server: Server) -> float:
    """The longest that a write at another table waits, over what it usually takes."""
    tables = MOST_ENTRANTS // 2
    made = draw(server, MOST_ENTRANTS - LATE_ENTRIES, tables)
    for fixture in made["fixtures"]:
        if fixture["round"] <= ROUNDS_BEFORE_THEM:
            server.post(f"/api/fixtures/{fixture['id']}/result", RESULT)
    server.post("/api/tables/1/games", {"first": "blue"})

    def write_s() -> float:
        began_s = time.perf_counter()
        server.post("/api/tables/1/events", {"type": "pass"})
        return time.perf_counter() - began_s

    usual_s, longest_s = statistics.median(write_s() for _ in range(20)), []
    with ThreadPoolExecutor(1) as pool, scorer_at(server.port) as organiser:
        for late in pairs(MOST_ENTRANTS)[-LATE_ENTRIES:]:
            entry = pool.submit(organiser.post, f"/api/tournaments/{made['id']}/entrants", json={"players": late})
            times_s = [write_s()]
            while not entry.done():
                times_s.append(write_s())
            entry.result().raise_for_status()
            longest_s.append(max(times_s))
    print(f"A write: {1000 * usual_s:.1f} ms, and at worst {median_ms(longest_s)} during a late entry")
    return statistics.median(longest_s) - usual_s


def main() -> bool:
    with ExitStack() as stack:
        servers = []
        for finished in (0, MANY - 1):
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="winkeye-tournaments-")))
            store_finished(folder, finished)
            servers.append(stack.enter_context(closing(Server(folder, "--tables", str(TABLES)))))
        verdicts = [
            within("Ratio", result_ratio(*servers), RESULT_LIMIT),
            within(f"Delay in seconds, among {MOST_ENTRANTS} pairs", late_entry_delay_s(servers[0]), DELAY_LIMIT_S),
        ]
    print_load()
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
