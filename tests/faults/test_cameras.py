"""Two tables with network cameras, and the real follower."""

import re
import socket
from contextlib import closing

import pytest

from benchmarks.kit.serving import TOKEN, Server
from tests.faults.conftest import refusal
from tests.recorder.stand_ins import PASSWORD, MjpegCamera, eventually, shot


@pytest.fixture(scope="module")
def cameras():
    with closing(MjpegCamera()) as first, closing(MjpegCamera()) as second:
        yield first, second


@pytest.fixture(scope="module")
def server(cameras, tmp_path_factory):
    # Some cameras take their password in the query too.
    options = ("--camera", f"{cameras[0].address}?pwd=s3cret", "--camera", cameras[1].address)
    with closing(Server(tmp_path_factory.mktemp("data"), *options)) as server:
        for table in (1, 2):
            server.post(f"/api/tables/{table}/games", {"first": "blue", "players": {"blue": "A", "green": "B"}})
        eventually(lambda: links(server) == ["online", "online"])
        yield server


def links(server):
    return [table["camera"]["state"] for table in server.client.get("/api/health").json()["tables"]]


def has_picture(server, table):
    return server.client.get(f"/api/tables/{table}/camera/picture").status_code == 200


def test_a_camera_process_that_crashes_comes_back_while_the_other_table_plays_on(server):
    crashed, other = [child for child in server.children() if "spawn_main" in " ".join(child.cmdline())]
    crashed.kill()
    working = eventually(lambda: (now := links(server)).count("online") == 1 and now).index("online") + 1
    assert has_picture(server, working)
    assert server.post(f"/api/tables/{working}/events", shot("blue-1"))["last_shot"]
    eventually(lambda: links(server) == ["online", "online"])
    assert other.is_running()


def test_an_unplugged_camera_is_explained_stops_no_scoring_and_gives_away_no_secret(server, cameras):
    client = server.client
    cameras[0].close()
    trouble = eventually(lambda: client.get("/api/tables/1").json()["camera"]["trouble"])
    assert re.search(r"http://127\.0\.0\.1:\d+ .*Check", trouble)
    assert (links(server), client.get("/api/health").json()["status"]) == (["offline", "online"], "trouble")
    assert refusal(client.get("/api/tables/1/camera/picture")) == (409, "camera_offline")
    assert has_picture(server, 2)
    game = server.post("/api/tables/1/events", {"type": "result", "score": "5-2"})["game_id"]

    # Streams hold the same states, and /api/cameras would switch on this computer's own camera.
    routes = [
        re.sub(r"{\w+}", "1", path.replace("{id}", str(game)))
        for path, methods in client.get("/openapi.json").json()["paths"].items()
        if "get" in methods and not path.endswith(("/stream", "/cameras"))
    ]
    assert {f"/api/games/{game}", "/api/results.csv", "/api/tables/1/camera"} <= set(routes)
    wrong = cameras[1].address.replace(PASSWORD, "s3cr@wrong")
    # The scorer gets their own link and the whole database from these, so they are asked without the token.
    for_the_desk = ("/api/desk/codes", "/api/desk/backup")
    replies = [
        *(client.get(path, headers={"Authorization": ""} if path in for_the_desk else {}) for path in routes),
        *(client.get(path) for path in (f"/scorer?token={TOKEN}", f"/scorer?token={TOKEN}x", f"/no?token={TOKEN}")),
        *(client.put("/api/tables/1/camera", json={"source": each}) for each in (wrong, wrong[1:], cameras[1].address)),
        client.put("/api/tables/1/camera", content=f'{{"source": "{wrong}"'),
    ]
    with socket.create_connection(("127.0.0.1", server.port)) as garbled:
        garbled.sendall(f"GET /scorer?token={TOKEN} NOT-HTTP\r\n\r\n".encode())
        assert garbled.recv(100).startswith(b"HTTP/1.1 400")
    server.close()
    printed = [line for line in server.output.splitlines() if not line.startswith("Scorer: ")]
    for text in (*printed, *(f"{reply.headers.raw} {reply.text}" for reply in replies)):
        assert "s3cr" not in text
        assert TOKEN not in text
