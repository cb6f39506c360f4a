"""Trouble from outside the server: its clock, and a second server."""

import time

import pytest

from tests.faults.conftest import winkeye_after
from tests.recorder.stand_ins import shot

EVENTS = "/api/tables/1/events"
YEAR_S = 365 * 86_400

# No test may set the system's clock, so Python's view of it is moved, by the seconds in a file.
JUMPING_CLOCK = """
import datetime, os, pathlib, time
true_time, jump = time.time, pathlib.Path(os.environ["JUMP_FILE"])
time.time = lambda: true_time() + float(jump.read_text() or 0)
class Jumping(datetime.datetime):
    now = classmethod(lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
datetime.datetime = Jumping
"""


def test_jumps_of_the_system_clock_change_only_the_dates_of_new_games(serve, tmp_path):
    (jump := tmp_path / "jump").touch()
    server = serve("--tables", "2", program=winkeye_after(JUMPING_CLOCK), environment={"JUMP_FILE": str(jump)})
    server.post("/api/tables/1/games", {"first": "blue"})
    last = server.post(EVENTS, shot("blue-1"))
    for jump_s in (YEAR_S, -YEAR_S):
        jump.write_text(str(jump_s))
        reply = server.client.post(EVENTS, json={"type": "pass"})
        state = reply.json()
        assert (state["phase"], state["clock"]["running"]) == ("timed", True)
        assert last["clock"]["elapsed_s"] <= state["clock"]["elapsed_s"]
        for time_s in (float(reply.headers["server-time"]), state["clock"]["at_server_time_s"]):
            assert time_s == pytest.approx(time.time(), abs=YEAR_S / 2)
        last = state
        server.post("/api/tables/2/games", {"first": "red"})
        server.post("/api/tables/2/events", {"type": "pass"})
    newest, middle, oldest = server.client.get("/api/games").json()["games"]
    assert newest["id"] > middle["id"] > oldest["id"]
    assert newest["created"] < oldest["created"] < middle["created"]


def test_a_second_server_on_the_same_data_says_why_it_stops_and_the_first_plays_on(serve):
    first = serve()
    first.post(EVENTS, {"type": "start", "first": "red"})
    with pytest.raises(RuntimeError, match=r"start: Another winkeye is using .*--data\.$"):
        serve()
    state = first.post(EVENTS, {"type": "pass"})
    assert (state["event_count"], state["clock"]["running"]) == (2, True)
