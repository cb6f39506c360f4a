"""These tests run the real `winkeye serve`, in a process of its own on loopback."""

import json
import sys
from contextlib import ExitStack, closing

import pytest

from benchmarks.kit.serving import Server


@pytest.fixture
def serve(tmp_path):
    """Starts a server on the test's one data folder. Whatever is running is killed when the test ends."""
    with ExitStack() as servers:
        yield lambda *options, **how: servers.enter_context(closing(Server(tmp_path / "data", *options, **how)))


def winkeye_after(code):
    """The `winkeye` command, with some Python run first."""
    return sys.executable, "-c", f"{code}\nfrom winkeye.cli import app\napp()"


def states(stream):
    """The states in a stream, without its heartbeats."""
    data = (json.loads(line.removeprefix("data: ")) for line in stream.iter_lines() if line.startswith("data: "))
    return (each for each in data if "version" in each)


def refusal(reply):
    assert reply.headers["content-type"] == "application/json", reply.text
    return reply.status_code, reply.json()["error"]["code"]
