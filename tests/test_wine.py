"""The Windows wheels, on Windows' Python under Wine. `.ci/wine --install` puts them there."""

import json
import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import httpx2
import pytest

from benchmarks.kit.serving import Server
from tests.recorder.stand_ins import MjpegCamera, eventually, jpeg_of, shot
from winkeye.commands.demo import VIDEO

pytestmark = pytest.mark.slow

WINE = Path(__file__).parent.parent / ".ci" / "wine"
HOME = Path(os.environ.get("TMPDIR", "/tmp"), "winkeye-wine")
WINKEYE = (str(WINE), "-m", "winkeye")
# Windows' Python would otherwise compile every library afresh in each process.
KEEPING_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": ""}


@pytest.fixture(autouse=True)
def wine():
    if not (shutil.which("wine") and (HOME / "ready").exists()):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Needs Wine. Run `.ci/wine --install`.")


def winkeye(*arguments):
    """Its output goes to a pipe, for which Windows' own encoding is cp1252."""
    environment = os.environ | KEEPING_BYTECODE | {"PYTHONIOENCODING": "", "PYTHONUTF8": "0"}
    done = subprocess.run([*WINKEYE, *map(str, arguments)], capture_output=True, env=environment, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def tiddlies_in(photo):
    return json.loads(photo.with_suffix(".json").read_text())["tiddlies"]


def test_a_photo_with_an_awkward_name_is_scored(samples, tmp_path):
    photo = shutil.copy(samples / "overhead-4k.jpg", tmp_path / "Coupe d’été ⅔.jpg")
    assert json.loads(winkeye("score", "--json", photo))["tiddlies"] == tiddlies_in(samples / "overhead-4k.jpg")


def test_the_start_of_a_game_is_recorded_and_printed_in_utf8(tmp_path):
    whole = VIDEO.read_bytes()
    (video := tmp_path / "game.mp4").write_bytes(whole[: len(whole) // 7])
    printed = winkeye("record", video)
    assert all(words in printed for words in ("Green wins the squidge-off", "Red brings in a large wink", "4⅔–2⅓"))


def test_directshow_is_asked_for_cameras_and_has_none():
    assert "No camera found" in winkeye("cameras")


def test_the_server_takes_two_cameras_and_an_upload_and_has_them_all_after_a_kill(samples, tmp_path):
    def serve(*options):
        return closing(Server(tmp_path / "data", *options, program=WINKEYE, environment=KEEPING_BYTECODE))

    def sees_the_mat(server):
        return server.client.get("/api/tables/1").json()["camera"]["sees_mat"]

    def send_a_frame(server, key):
        page = server.client.get("/tables/2/phone/secure").headers["location"]
        frames = httpx2.URL(page).copy_with(path="/api/tables/2/camera/frames")
        headers = {"Authorization": f"Bearer {key}"}
        assert httpx2.post(
            frames, content=jpeg_of(90), headers=headers, verify=False, trust_env=False, timeout=60
        ).is_success
        assert eventually(lambda: server.client.get("/api/tables/2").json()["camera"]["mode"])["width_px"] == 320

    photo = samples / "overhead-4k.jpg"
    with closing(MjpegCamera()) as camera:
        camera.jpeg = (samples / "overhead-1080p.jpg").read_bytes()
        with serve("--camera", camera.address, "--camera", "phone", "--tables", "1") as server:
            assert server.client.get("/static/css/base.css").headers["content-type"].startswith("text/css")
            eventually(lambda: sees_the_mat(server))
            send_a_frame(server, key := server.client.get("/api/tables/2/camera/link").json()["key"])
            reading = server.client.post("/api/score", files={"photo": photo.read_bytes()}, timeout=180).json()
            assert reading["tiddlies"] == tiddlies_in(photo)
            server.post("/api/tables/3/games", {"first": "blue"})
            before = server.post("/api/tables/3/events", shot("blue-1"))
        with serve() as server:
            after = server.client.get("/api/tables/3").json()
            assert (after["game_id"], after["last_shot"]) == (before["game_id"], before["last_shot"])
            eventually(lambda: sees_the_mat(server))
            send_a_frame(server, key)
    assert "Traceback" not in server.output
