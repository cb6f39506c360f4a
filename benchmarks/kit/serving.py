"""A real `winkeye serve` on loopback, and shots to send it. The tests of faults use these too."""

import os
import re
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil

from benchmarks.replay import shot
from winkeye.rules.formats.event_json import event_to_json
from winkeye.rules.formats.shapes import Json

TOKEN = "the-token"
WINKEYE = (sys.executable, "-m", "winkeye")


class Server:
    """Its `client` is the scorer. `output` is all that it and its children have printed so far."""

    def __init__(
        self, data: Path, *options: str, program: Sequence[str] = WINKEYE, environment: Mapping[str, str] | None = None
    ) -> None:
        self.process = subprocess.Popen(
            [*program, "serve", "--port", "0", "--data", str(data), *options],
            env={**os.environ, "WINKEYE_TOKEN": TOKEN, "PYTHONIOENCODING": "utf-8", **(environment or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.output = ""
        self._announced = threading.Event()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self._announced.wait()
        if not (address := re.search(r"http://127\.0\.0\.1:(\d+)", self.output)):
            self.process.kill()
            raise RuntimeError(f"The server didn't start: {self.output}")
        self.port = int(address[1])
        self.client = scorer_at(self.port)

    def post(self, path: str, body: Json) -> Json:
        reply: Json = self.client.post(path, json=body).raise_for_status().json()
        return reply

    def shots_at(self, table: int) -> list[str]:
        """The colour of each shot in a table's game."""
        game_id = self.client.get(f"/api/tables/{table}").json()["game_id"]
        events = self.client.get(f"/api/games/{game_id}").json()["events"]
        return [event["colour"] for event in events if event["type"] == "shot"]

    def memory_mb(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 2**20

    def children(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self.process.pid).children()
        return []

    def close(self) -> None:
        """Kills it. Its output ends only when its children have ended too."""
        self.client.close()
        self.process.kill()
        self.process.wait()
        self._reader.join()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self.output += line
                if "Ctrl-C" in line:
                    self._announced.set()
        self._announced.set()


def scorer_at(port: int) -> httpx2.Client:
    headers = {"Authorization": f"Bearer {TOKEN}"}
    # Plain HTTP needs no certificates, and loading them takes longer than a request.
    return httpx2.Client(
        base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False, verify=False
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def full_shot(index: int) -> Json:
    """A shot with all 24 winks in its position, as a camera's has. The server gives it its time."""
    return {name: value for name, value in event_to_json(shot(index)).items() if name != "time_s"}
