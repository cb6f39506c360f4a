"""Nothing acknowledged is lost when the server is killed at random moments, 100 times over one data folder.

Run `python -m benchmarks.kills`. It exits with status 1 if anything is lost. A kill leaves the system's own cache
of the disk intact, so this says nothing of a power cut.
"""

import argparse
import multiprocessing
import os
import random
import sqlite3
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from benchmarks.kit.serving import TOKEN, free_port, full_shot, scorer_at
from benchmarks.kit.verdicts import print_load, within
from winkeye.cli import app
from winkeye.hall.storage.database import FILE_NAME
from winkeye.rules.formats.shapes import Json

TABLES = 3
SHOTS_A_GAME = 12
LONGEST_PLAY_S = 0.25
# The rest of the kills come while the server is starting, which is when it recovers from the kill before.
SHARE_IN_PLAY = 0.8

# Importing takes most of a start, and touches no data. Where processes can fork, it is done once.
if sys.platform == "win32":
    PROCESSES = multiprocessing.get_context("spawn")
else:
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload(
        ["benchmarks.kit.serving", "winkeye.cli", "winkeye.api.app", "winkeye.api.serving.server"]
    )


@dataclass
class BusyScorer:
    """Plays games on one table as fast as it can, and remembers what the server acknowledged."""

    table: int
    sent: int = 0
    matches: dict[int, str] = field(default_factory=dict)
    """Each game's match, by its id."""
    events: dict[tuple[int, int], str] = field(default_factory=dict)
    """Each event's note, by its game's id and its index."""
    version: int = 0

    def play_until_killed(self, client: httpx2.Client) -> None:
        with suppress(httpx2.TransportError):
            while True:
                turn, note = self.sent % (SHOTS_A_GAME + 2), f"{self.table}/{self.sent}"
                if turn == 0:
                    state = self._post(client, "games", {"first": "blue", "match": note})
                    self.matches[state["game_id"]] = note
                else:
                    event = full_shot(turn) if turn <= SHOTS_A_GAME else {"type": "result", "score": "5-2"}
                    state = self._post(client, "events", event | {"note": note})
                    self.events[state["game_id"], state["event_count"] - 1] = note
                self.sent += 1

    def is_caught_up(self, state: Json) -> bool:
        """Whether a restarted table shows all that was acknowledged, with its clock stopped."""
        newest = max(self.events, default=(0, -1))
        has_all = state["game_id"] >= max(self.matches, default=0) and (state["game_id"], state["event_count"]) > newest
        return has_all and state["version"] > self.version and not (state["clock"]["running"] or state["trouble"])

    def count_lost(self, client: httpx2.Client) -> int:
        records = {game: client.get(f"/api/games/{game}").json() for game in self.matches}
        notes = {
            (game, index): event.get("note")
            for game in {game for game, _ in self.events}
            for index, event in enumerate(records[game].get("events", ()))
        }
        lost_games = sum(records[game].get("match") != match for game, match in self.matches.items())
        return lost_games + sum(notes.get(place) != note for place, note in self.events.items())

    def _post(self, client: httpx2.Client, route: str, body: Json) -> Json:
        state: Json = client.post(f"/api/tables/{self.table}/{route}", json=body).raise_for_status().json()
        self.version = state["version"]
        return state


def serve(folder: Path, port: int) -> None:
    os.environ["WINKEYE_TOKEN"] = TOKEN
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        app(["serve", "--data", str(folder), "--port", str(port), "--tables", str(TABLES)])


@contextmanager
def doomed_server(folder: Path) -> Iterator[tuple[BaseProcess, httpx2.Client]]:
    port = free_port()
    process = PROCESSES.Process(target=serve, args=(folder, port))
    process.start()
    with scorer_at(port) as client:
        try:
            yield process, client
        finally:
            process.kill()
            process.join()


def tables_once_started(process: BaseProcess, client: httpx2.Client) -> list[Json]:
    while process.is_alive():
        with suppress(httpx2.TransportError):
            return list(client.get("/api/tables").raise_for_status().json())
        time.sleep(0.01)
    raise SystemExit("The server didn't start again.")


def kill_repeatedly(folder: Path, scorers: list[BusyScorer], kills: int, chance: random.Random) -> Counter[str]:
    counts: Counter[str] = Counter()
    start_s = None
    for _ in range(kills):
        with ThreadPoolExecutor(TABLES) as pool, doomed_server(folder) as (process, client):
            if start_s and chance.random() > SHARE_IN_PLAY:
                time.sleep(chance.uniform(0, start_s))
                counts["starting"] += 1
                continue
            began_s = time.perf_counter()
            states = tables_once_started(process, client)
            start_s = time.perf_counter() - began_s
            counts["behind"] += sum(not each.is_caught_up(state) for each, state in zip(scorers, states, strict=True))
            sent = sum(scorer.sent for scorer in scorers)
            playing = [pool.submit(scorer.play_until_killed, client) for scorer in scorers]
            while sum(scorer.sent for scorer in scorers) == sent and not any(each.done() for each in playing):
                time.sleep(0.005)
            time.sleep(chance.uniform(0, LONGEST_PLAY_S))
            process.kill()
            for each in playing:
                each.result()
    return counts


def count_damage(folder: Path) -> int:
    """What SQLite's own check finds, and summaries that were saved without their event or the other way round."""
    out_of_step = """
        SELECT count(*) FROM summaries
        WHERE json_extract(summary, '$.revision') != (SELECT count(*) FROM events WHERE events.game = summaries.game)
    """
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        problems = sum(row != ("ok",) for row in database.execute("PRAGMA integrity_check"))
        return problems + int(database.execute(out_of_step).fetchone()[0])


def main(kills: int, seed: int) -> bool:
    scorers = [BusyScorer(table) for table in range(1, TABLES + 1)]
    with TemporaryDirectory(prefix="winkeye-kills-") as name:
        folder = Path(name)
        counts = kill_repeatedly(folder, scorers, kills, random.Random(seed))
        with doomed_server(folder) as (process, client):
            tables_once_started(process, client)
            lost = sum(scorer.count_lost(client) for scorer in scorers)
        damage = count_damage(folder)
    games, events = sum(len(each.matches) for each in scorers), sum(len(each.events) for each in scorers)
    print(f"{kills} kills, {counts['starting']} of them during a start and the rest with {TABLES} tables writing")
    print(f"{events} events and {games} new games were acknowledged")
    verdicts = [
        within("Acknowledged, then lost or changed", lost, 0),
        within("Tables that came back behind, running or in trouble", counts["behind"], 0),
        within("Damage to the database", damage, 0),
    ]
    print_load()
    return events > 0 and all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    sys.exit(0 if main(**vars(parser.parse_args())) else 1)
