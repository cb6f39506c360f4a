"""The real server in a process of its own on loopback, and the system's Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys

import httpx2
import psutil

TOKEN = "the-token"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1440, "height": 900}}
PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}

# No name resolves, so neither Chromium nor a page can reach anything but loopback.
OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-quic"]


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=[*OFFLINE, "--disable-gpu"])


class PageServer:
    """Runs a `winkeye` command that serves. Its requests are the scorer's."""

    def __init__(self, *arguments):
        self._arguments, self.port = [str(argument) for argument in arguments], 0
        self.start()
        self.url = f"http://127.0.0.1:{self.port}"
        headers = {"Authorization": f"Bearer {TOKEN}", "Connection": "close"}
        self._client = httpx2.Client(base_url=self.url, headers=headers, timeout=180, trust_env=False)

    def start(self):
        """On the same port as before, if it has run before."""
        self._process = subprocess.Popen(
            [sys.executable, "-m", "winkeye", *self._arguments, "--port", str(self.port)],
            env=os.environ | {"WINKEYE_TOKEN": TOKEN, "PYTHONIOENCODING": "utf-8"},
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        output = ""
        while "Games are kept" not in output:
            output += (line := self._process.stdout.readline())
            assert line, output
        self.port = int(re.search(r"http://127\.0\.0\.1:(\d+)", output)[1])

    def kill(self):
        self._end(self._process.kill)

    def interrupt(self):
        """As Ctrl-C does. Windows has no such signal for one process."""
        self._end(lambda: self._process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT))

    def close(self):
        self._client.close()
        self._end(self._process.terminate)

    def _end(self, stop):
        if self._process.poll() is None:
            children = psutil.Process(self._process.pid).children()
            stop()
            self._process.communicate()
            psutil.wait_procs(children, timeout=10)

    def request(self, method, path, **options):
        reply = self._client.request(method, path, **options)
        assert reply.is_success, reply.text
        return reply.json()

    def state(self, table=1):
        return self.request("GET", f"/api/tables/{table}")

    def begin(self, table=1, **game):
        players = {"blue": "Home 1", "red": "Home 2", "green": "Away 1", "yellow": "Away 2"}
        return self.request("POST", f"/api/tables/{table}/games", json={"first": "blue", "players": players} | game)

    def play(self, *events, table=1):
        return [self.request("POST", f"/api/tables/{table}/events", json=event) for event in events][-1]
