import json
import os
import re
import signal
import socket
import subprocess
import sys
from urllib.request import urlopen

import pytest
from typer.testing import CliRunner

from winkeye.cli import app
from winkeye.commands.demo import VIDEO


def test_the_video_is_small_enough_for_the_wheel():
    assert len(VIDEO.read_bytes()) < 3_000_000


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process")
@pytest.mark.slow
def test_the_demo_plays_a_game_at_table_one_and_leaves_nothing_behind(tmp_path):
    command = [sys.executable, "-u", "-m", "winkeye", "demo", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as demo:
        try:
            links = (found for line in demo.stdout if (found := re.match(r"(Spectators|Scorer): (\S+)", line)))
            spectators, scorer = next(links)[2], next(links)[2]
            with urlopen(f"{spectators}api/tables/1/stream", timeout=60) as stream:
                states = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
                state = next(s for s in states if "camera" in s and (s["last_shot"] or s["camera"]["state"] == "ended"))
        finally:
            demo.send_signal(signal.SIGINT)
    assert "token=" in scorer
    assert state["last_shot"]["colour"] == "green"
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])


def test_a_busy_port_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = CliRunner().invoke(app, ["demo", "--port", str(busy.getsockname()[1])])
    assert result.exit_code == 1
    assert "--port" in result.stderr
