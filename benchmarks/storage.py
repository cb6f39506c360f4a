"""A shot costs no more with 1,000 stored games than with 100, and the standings at most ten times as much.

Run `python -m benchmarks.storage`. It exits with status 1 if a ratio is over its limit.
"""

import random
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.kit.serving import Server, full_shot
from benchmarks.kit.verdicts import median_ms, median_ratio, print_load, within
from winkeye.hall.storage.database import Database
from winkeye.hall.storage.log import Log
from winkeye.hall.tables.headings import new_heading
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.event_json import event_from_json
from winkeye.rules.play.record import Record

FEW, MANY = 100, 1000
SHOTS_A_GAME = 80
PLAYERS = [f"Player {number}" for number in range(1, 33)]
# "No more", with room for the noise in two medians of the same thing.
SHOT_LIMIT = 1.1
STANDINGS_LIMIT = MANY / FEW


def store_games(folder: Path, count: int) -> None:
    """One game is played, and the rest copy its shots, each with its own players and result."""
    chance = random.Random(0)

    def heading() -> Record:
        return new_heading({"first": "blue", "players": dict(zip(Colour, chance.sample(PLAYERS, 4), strict=True))})

    with closing(Database(folder)) as database, database.transaction():
        log = Log(database)
        played = log.begin(1, heading(), listed=True)
        for index in range(SHOTS_A_GAME):
            played = log.append(played, event_from_json(full_shot(index), index))
        games = [played]
        for _ in range(count - 1):
            copy = log.begin(1, heading(), listed=True)
            database.run("INSERT INTO events SELECT ?, number, event FROM events WHERE game = ?", copy.id, played.id)
            games.append(replace(copy, game=replace(played.game, heading=copy.game.heading), revision=played.revision))
        for game in games:
            points = chance.randint(1, 6)
            log.append(game, event_from_json({"type": "result", "score": f"{points}-{7 - points}"}, SHOTS_A_GAME))


def compare(name: str, servers: Sequence[Server], request: Callable[[Server, int], object], runs: int) -> float:
    times_s: dict[Server, list[float]] = {server: [] for server in servers}
    for index in range(runs):
        for server in servers[:: 1 if index % 2 else -1]:
            began_s = time.perf_counter()
            request(server, index)
            times_s[server].append(time.perf_counter() - began_s)
    few, many = times_s.values()
    print(f"{name}: {median_ms(few)} with {FEW} games, {median_ms(many)} with {MANY}")
    return median_ratio(many, few)


def shoot(server: Server, index: int) -> None:
    server.post("/api/tables/1/events", full_shot(index))


def games_in_standings(server: Server, _: int = 0) -> int:
    return int(server.client.get("/api/standings").raise_for_status().json()["games"])


def main() -> bool:
    with ExitStack() as stack:
        servers = []
        for count in (FEW, MANY):
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="winkeye-storage-")))
            store_games(folder, count)
            servers.append(server := stack.enter_context(closing(Server(folder))))
            assert games_in_standings(server) == count
            server.post("/api/tables/1/games", {"first": "blue"})
        verdicts = [
            within("Ratio", compare("A shot, saved and answered", servers, shoot, 300), SHOT_LIMIT),
            within("Ratio", compare("The standings", servers, games_in_standings, 50), STANDINGS_LIMIT),
        ]
    print_load()
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
