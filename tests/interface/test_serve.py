"""The real server, in a process of its own on loopback."""

import signal
import socket
import sys
from contextlib import ExitStack, closing

import psutil
import pytest
from typer.testing import CliRunner

from tests.faults.conftest import serve, states
from tests.recorder.stand_ins import MjpegCamera, eventually, shot
from winkeye.cli import app

__all__ = ["serve"]

EVENTS = "/api/tables/1/events"


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_acknowledged_events_survive_a_kill_which_ends_the_cameras_process_too(serve):
    with closing(MjpegCamera()) as camera:
        server = serve("--camera", camera.address, "--tables", "1")
        eventually(lambda: server.client.get("/api/health").json()["tables"][0]["camera"]["state"] == "online")
        children = server.children()
        server.client.post("/api/tables/2/games", json={"first": "blue"})
        before = server.client.post("/api/tables/2/events", json=shot("blue-1")).json()
        server.process.kill()
        eventually(lambda: children and not any(map(is_running, children)))
        server.close()
        assert "s3cr" not in server.output

        first, second = serve().client.get("/api/tables").json()
    assert first["camera"]["label"].startswith("http://127.0.0.1:")
    assert (second["position"], second["clock"]["paused"]) == (before["position"], True)


def test_viewers_of_a_shot_that_is_undone_have_the_same_state_as_a_fresh_fetch(serve):
    client = serve("--tables", "2").client
    client.post("/api/tables/1/games", json={"first": "blue"})
    with ExitStack() as tabs:
        viewers = [states(tabs.enter_context(client.stream("GET", "/api/tables/1/stream"))) for _ in range(7)]
        hall = states(tabs.enter_context(client.stream("GET", "/api/stream")))
        assert [next(viewer)["to_play"] for viewer in viewers] == ["blue"] * 7
        assert [next(hall)["table"] for _ in range(2)] == [1, 2]
        assert client.get("/api/health").json()["viewers"] == 8
        client.post(EVENTS, json=shot("blue-1"))
        client.post(EVENTS, json={"type": "undo", "event": 0})
        for viewer in (*viewers, hall):
            assert next(viewer)["to_play"] == "green"
            assert next(viewer) == client.get("/api/tables/1").json()
    eventually(lambda: client.get("/api/health").json()["viewers"] == 0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't send Ctrl-C to one process")
@pytest.mark.slow
def test_ctrl_c_with_a_viewer_connected_exits_cleanly_and_pauses_the_game(serve):
    server = serve()
    server.client.post(EVENTS, json={"type": "start", "first": "red"})
    server.client.get("/scorer?token=the-token")
    with server.client.stream("GET", "/api/tables/1/stream") as stream:
        lines = stream.iter_lines()
        assert "event: heartbeat" in lines
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    server.close()
    assert server.output.endswith("Ctrl-C stops the server.\n")
    clock = serve().client.get("/api/tables/1").json()["clock"]
    assert clock["paused"]
    assert clock["elapsed_s"] > 1


def test_a_public_url_sets_the_links_and_their_codes(serve):
    server = serve("--public-url", "https://winks.test/")
    assert "Spectators: https://winks.test/\n" in server.output
    assert "Scorer: https://winks.test/scorer?token=the-token\n" in server.output
    assert f"no internet: http://127.0.0.1:{server.port}/scorer?token=the-token\n" in server.output
    assert "█" in server.output
    assert server.client.get("/api/session").json()["url"] == "https://winks.test"


def test_a_busy_port_or_a_missing_video_is_explained_and_changes_nothing(tmp_path):
    def refusal(*options):
        result = CliRunner().invoke(app, ["serve", "--data", str(tmp_path / "data"), *options])
        assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
        return result.output

    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "is in use" in refusal("--port", str(busy.getsockname()[1]))
    assert "There is no file" in refusal("--port", "0", "--camera", str(tmp_path / "none.mp4"))
    assert "Camera 987 is given twice" in refusal("--port", "0", "--camera", "987", "--camera", "987")


def test_a_dead_camera_shows_as_offline_and_the_other_tables_start(serve):
    server = serve("--camera", "987", "--tables", "1")
    assert server.client.post("/api/tables/2/events", json={"type": "start", "first": "red"}).is_success
    eventually(lambda: server.client.get("/api/tables/1").json()["camera"]["state"] == "offline")
