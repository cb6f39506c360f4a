"""A site of 150 games is made in under a minute, and with --watch a shot is in its folder within 2 s.

Run `python -m benchmarks.publishing`. It exits with status 1 if a time is over its limit.
"""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.kit.serving import WINKEYE, Server, full_shot
from benchmarks.kit.verdicts import median_ms, print_load, within
from benchmarks.storage import SHOTS_A_GAME, store_games
from winkeye.rules.formats.shapes import Json

GAMES, SHOTS_WATCHED = 150, 100
SITE_LIMIT_S, SHOT_LIMIT_S = 60.0, 2.0
PLAYERS = {"blue": "Player 1", "green": "Player 2", "red": "Player 3", "yellow": "Player 4"}


def delay_s(server: Server, out: Path, event: Json) -> float:
    """From sending an event until the tables' file has it. The game's replay is written before that."""
    began_s = time.perf_counter()
    count = server.post("/api/tables/1/events", event)["event_count"]
    while json.loads((out / "api" / "tables.json").read_bytes())[0]["event_count"] != count:
        time.sleep(0.02)
    return time.perf_counter() - began_s


def main(folder: Path) -> bool:
    data, out, chance = folder / "data", folder / "site", random.Random(0)
    store_games(data, GAMES)
    command = [*WINKEYE, "publish", "--data", str(data), "--out", str(out)]
    with closing(Server(data)) as server:
        began_s = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        site_s, sizes = time.perf_counter() - began_s, [p.stat().st_size for p in out.rglob("*") if p.is_file()]
        print(f"{GAMES} games of {SHOTS_A_GAME} shots: {len(sizes)} files, {sum(sizes) / 2**20:.0f} MB")
        print(f"Making them took {os.times().children_user + os.times().children_system:.1f} s of processor time")
        server.post("/api/tables/1/games", {"first": "blue", "players": PLAYERS})
        with subprocess.Popen([*command, "--watch"], stdout=subprocess.PIPE) as watcher:
            try:
                assert watcher.stdout and watcher.stdout.readline()
                delays_s = []
                for index in range(SHOTS_WATCHED):
                    time.sleep(chance.uniform(0, 0.3))
                    delays_s.append(delay_s(server, out, full_shot(index)))
                result_s = delay_s(server, out, {"type": "result", "score": "5-2"})
            finally:
                watcher.terminate()
    print(f"A shot reaches the folder in a median of {median_ms(delays_s)}")
    verdicts = [
        within("The whole site, s", site_s, SITE_LIMIT_S),
        within(f"The slowest of {SHOTS_WATCHED} shots, s", max(delays_s), SHOT_LIMIT_S),
        within("A result, with every standing and player, s", result_s, SHOT_LIMIT_S),
    ]
    print_load()
    return all(verdicts)


if __name__ == "__main__":
    with TemporaryDirectory(prefix="winkeye-publishing-") as name:
        sys.exit(0 if main(Path(name)) else 1)
