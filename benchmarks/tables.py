"""Four tables at a real server, each with a rendered game with people in it for its camera.

    python -m benchmarks.tables [SECONDS]

The videos play at their own pace, and a table that falls behind drops frames and so loses shots.
"""

import json
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.games import CORES, TABLES
from benchmarks.kit.grading import SHARED
from benchmarks.kit.serving import Server
from benchmarks.kit.verdicts import print_load, within

VIDEO = SHARED / "games" / "game-hall.mp4"
# The cameras' processes take a few seconds to start.
STARTING_S = 10.0


def main(seconds: float) -> bool:
    truth = json.loads(VIDEO.with_suffix(".json").read_text())
    played = [shot["colour"] for shot in truth["shots"] if shot["clear_s"] < seconds - STARTING_S]
    with TemporaryDirectory() as folder, closing(Server(Path(folder), *["--camera", str(VIDEO)] * TABLES)) as server:
        time.sleep(seconds)
        seen = [server.shots_at(table) for table in range(1, TABLES + 1)]
        processes = [psutil.Process(server.process.pid), *server.children()]
        used_s = sum(sum(process.cpu_times()[:2]) for process in processes)
        print_load()
    print(f"{len(played)} shots were due at each of {TABLES} tables, which recorded {[len(each) for each in seen]}")
    verdicts = [
        within(
            "Tables with a shot lost or of the wrong colour", sum(each[: len(played)] != played for each in seen), 0
        ),
        within("Cores used by the server and its cameras", used_s / seconds, CORES),
    ]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main(float(sys.argv[1]) if len(sys.argv) > 1 else 120.0))
