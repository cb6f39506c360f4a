"""The pages' main paths in WebKitGTK, which has Safari's engine, and in Firefox."""

import os
import shutil
from contextlib import closing

import pytest

from tests.pages.browsers.web_driver import NEEDS, driven
from tests.pages.looking import PILE
from tests.pages.rig import TOKEN, PageServer
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, eventually, shot


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(PageServer("serve", "--tables", 3, "--data", tmp_path_factory.mktemp("data"))) as running:
        yield running


@pytest.fixture(scope="module", params=NEEDS)
def window(request, server, tmp_path_factory):
    """The scorer's."""
    if not all(map(shutil.which, needs := NEEDS[request.param])):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"Needs {' and '.join(needs)} on PATH.")
    with driven(request.param, tmp_path_factory.mktemp(request.param)) as opened:
        opened.go(f"{server.url}/scorer?token={TOKEN}")
        yield opened


def test_a_game_is_begun_watched_corrected_ended_and_replayed(window, server):
    window.go(f"{server.url}/tables/1")
    window.press("New game")
    window.type("input[name=blue]", "Home 5")
    window.type("input[name=green]", "Away 5")
    window.press("Start the game")
    window.press("Red", ".calls button")
    window.see(".turn", "Red won the squidge-off")

    game = server.play(shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]))["game_id"]
    window.press("Blue on green")
    window.see(".felt [data-key=green-1][data-state=squopped]")
    server.play({"type": "shot", "position": PILE})
    window.see(".felt [data-key=red-1][data-state=squopped]")
    window.press("Edit winks")
    window.press("", ".roster [data-key=red-2]")
    window.press("In the pot")
    window.press("Save the position")
    eventually(lambda: server.state()["tiddlies"]["red"] == 3)

    window.press("End game")
    window.press("", "button.primary")
    window.see(".total", "Final score")
    window.go(f"{server.url}/games/{game}")
    window.press("", "[aria-label='One shot back']")
    window.see(".felt [data-key=green-1][data-state=squopped]")


def test_a_photo_is_scored(window, server, samples):
    window.go(f"{server.url}/score")
    window.type("input[type=file]:not([capture])", samples / "overhead-1080p.jpg")
    window.see(".felt [data-key=yellow-6]")
    window.see(".score", "–")


def test_a_tournament_is_drawn_and_a_table_times_its_game(window, server):
    window.go(f"{server.url}/tournaments")
    window.type("input[name=name]", "Pairs")
    window.type("textarea", "Home 1 & Home 2\nAway 1 & Away 2")
    window.see(".understood", "Away 1")
    window.press("Make the draw")
    window.see(".round", "Home 1 & Home 2")
    server.begin(table=2)
    window.go(f"{server.url}/tables/2/timer")
    window.press("Start the clock")
    eventually(lambda: server.state(2)["clock"]["running"])


def test_the_other_pages_load(window, server):
    server.begin(table=2)
    server.play(shot("blue-1"), table=2)
    pages = {"/": "Home 1", "/tables/2/overlay": "Home 1", "/docs": "/api/health", "/players": "Players"}
    for path, text in (pages | {"/desk": "Let phones join", "/links": "Table 3"}).items():
        window.go(server.url + path)
        window.see("body", text)


def test_a_phones_page_sends_frames_over_https(window, server):
    window.go(f"{server.url}/tables/3/setup")
    window.press("Use a phone")
    window.press("Open the link here")
    window.press("Go on to the camera")
    window.see(".verdict", "Looking for the mat")
    assert eventually(lambda: server.state(3)["camera"]["mode"])["width_px"] >= 640
    server.request("PUT", "/api/tables/3/camera", json={"source": None})
    window.see(".alarm", "cancelled")
