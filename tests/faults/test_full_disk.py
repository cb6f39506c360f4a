"""A disk that is really full: a small tmpfs, mounted where only this test's processes see it."""

import errno
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.kit.serving import full_shot
from tests.faults.conftest import refusal, states, winkeye_after

EVENTS = "/api/tables/1/events"
# After a checkpoint the write-ahead log is used again from its start, so a few more writes would fit.
NO_SLACK = "from winkeye.hall.storage.database import Database\nDatabase.checkpoint = lambda _: None"


@pytest.fixture
def disk(tmp_path):
    """The data folder is the disk for a `program` run through this. `ballast` is a file on it."""
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs Linux's unshare and nsenter, to mount a small disk")
    (folder := tmp_path / "data").mkdir()
    script = 'mount -t tmpfs -o size=4m tmpfs "$0" && echo mounted && cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system doesn't allow a tmpfs to be mounted")
        inside = ("nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials")
        yield SimpleNamespace(
            how={"program": (*inside, *winkeye_after(NO_SLACK)), "environment": {"TMPDIR": str(folder)}},
            ballast=Path(f"/proc/{holder.pid}/root{folder}/ballast"),
        )


def fill(disk):
    with pytest.raises(OSError, match=rf"\[Errno {errno.ENOSPC}\]"), disk.ballast.open("ab") as ballast:
        ballast.write(bytes(5 * 2**20))


def test_a_full_disk_refuses_changes_says_so_and_loses_nothing(disk, serve):
    server = serve("--tables", "2", **disk.how)
    client = server.client
    game = server.post("/api/tables/1/games", {"first": "blue"})["game_id"]
    before = server.post(EVENTS, full_shot(0))
    # Python chooses its folder for temporary files at the first large upload, and would pass over a full one.
    assert refusal(client.post("/api/score", files={"other": bytes(2**21)})) == (422, "bad_request")
    with client.stream("GET", "/api/tables/1/stream") as stream:
        viewer = states(stream)
        next(viewer)
        fill(disk)
        assert refusal(client.post(EVENTS, json=full_shot(1))) == (507, "storage_failed")
        shown = next(viewer)
        assert "disk is full" in shown["trouble"]
        assert (shown["position"], shown["to_play"]) == (before["position"], before["to_play"])
        assert refusal(client.post("/api/tables/2/games", json={})) == (507, "storage_failed")
        assert refusal(client.post("/api/score", files={"photo": bytes(2**21)})) == (507, "storage_failed")
        assert len(client.get(f"/api/games/{game}").json()["events"]) == 1
        assert client.get("/api/results.csv").status_code == 200

        disk.ballast.unlink()
        after = server.post(EVENTS, full_shot(1))
        assert (next(viewer), after["trouble"], after["event_count"]) == (after, None, 2)

    fill(disk)
    server.close()
    assert server.output.endswith("Ctrl-C stops the server.\n")
    with pytest.raises(RuntimeError, match=r"(?s)start: (?!.*Traceback).*space"):
        serve(**disk.how)
    disk.ballast.unlink()
    assert serve(**disk.how).client.get("/api/tables/1").json()["position"] == after["position"]
