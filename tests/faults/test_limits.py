"""One server, short of memory, is taken past each of its limits."""

import http.client
import io
import json
import sys
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, repeat

import PIL.Image
import psutil
import pytest

from benchmarks.kit.serving import TOKEN, Server
from benchmarks.kit.viewers import time_to_reach, watching
from tests.faults.conftest import refusal, winkeye_after
from tests.recorder.stand_ins import awaited, eventually, jpeg_of, shot
from winkeye.api import limits
from winkeye.api.serving.server import allow_many_connections
from winkeye.rules.formats.fields import DEEPEST_NESTING, LONGEST_TEXT
from winkeye.vision.decode import MAX_BYTES, MAX_PIXELS

MB = 2**20
SPARE_MB = 300
EVENTS = "/api/tables/1/events"
FORM = {"Content-Type": "multipart/form-data; boundary=x"}
FORM_OPENING = b'--x\r\nContent-Disposition: form-data; name="photo"; filename="a.jpg"\r\n\r\n'


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    """Its workers inherit the cap, which only Linux can set."""
    with closing(Server(tmp_path_factory.mktemp("data"))) as server:
        server.client.get("/api/games")
        if sys.platform == "linux":
            process = psutil.Process(server.process.pid)
            process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + SPARE_MB * MB,) * 2)
        yield server


@pytest.fixture
def server(capped):
    """After each test the game must go on, with no error printed."""
    capped.post("/api/tables/1/games", {"first": "blue"})
    yield capped
    assert capped.post(EVENTS, {"type": "pass"})["trouble"] is None
    assert capped.output.endswith("Ctrl-C stops the server.\n")


def begun(server, path, length, headers):
    """A request of which only the headers have been sent."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("POST", path, headers=headers | {"Content-Length": str(length)})
    return closing(connection)


def answer(connection):
    reply = connection.getresponse()
    return reply.status, json.load(reply)["error"]["message"]


@pytest.mark.parametrize(
    ("path", "length", "headers", "status", "words"),
    [
        ("/api/score", MAX_BYTES + MB, FORM, 413, "over 60 MB"),
        ("/api/score", limits.MOST_JSON_BYTES + 1, {}, 413, "over 512 KB"),
        ("/api/tables/1/photos", MB, FORM, 401, "Only the scorer"),
        ("/api/tables/1/photos", MB, FORM | {"Authorization": f"Bearer {TOKEN}", "If-Match": '"0"'}, 412, "changed"),
        (EVENTS, 1000, {}, 401, "Only the scorer"),
    ],
)
def test_a_request_that_must_fail_is_refused_before_its_body_is_sent(server, path, length, headers, status, words):
    with begun(server, path, length, headers) as connection:
        given, message = answer(connection)
    assert given == status
    assert words in message


@pytest.mark.parametrize(("headers", "opening"), [(FORM, FORM_OPENING), ({}, b"[")], ids=["photo", "json"])
def test_a_body_of_unstated_length_that_is_larger_than_the_memory_is_refused(server, headers, opening):
    body = chain([opening], repeat(b" " * MB, SPARE_MB + 50))
    assert refusal(server.client.post("/api/score", content=body, headers=headers)) == (413, "too_large")


def test_a_small_file_with_too_many_pixels_is_refused_without_being_decoded(server):
    PIL.Image.new("1", (12_000, MAX_PIXELS // 12_000 + 1)).save(png := io.BytesIO(), "PNG")
    reply = server.client.post("/api/score", files={"photo": ("panorama.png", png.getvalue())})
    assert refusal(reply) == (413, "too_large")
    assert "panorama.png is too large: over 120 megapixels" in reply.text


def test_json_and_names_are_taken_up_to_their_limits_and_no_further(server):
    def nested(depth):
        return server.client.post(EVENTS, content=f'{{"type": "pass", "note": {"[" * depth}{"]" * depth}}}')

    def named(length):
        return server.client.post("/api/tables/1/games", json={"first": "blue", "players": {"red": "é" * length}})

    assert (nested(DEEPEST_NESTING).status_code, named(LONGEST_TEXT).status_code) == (200, 200)
    for depth in (DEEPEST_NESTING + 2, 900, limits.MOST_JSON_BYTES // 3):
        assert f"nested more than {DEEPEST_NESTING} deep" in nested(depth).json()["error"]["message"]
    assert str(LONGEST_TEXT) in named(LONGEST_TEXT + 1).json()["error"]["message"]


def test_uploads_in_hand_wait_on_disk_and_one_more_is_refused_until_they_go(server):
    def a_spectators_upload():
        return server.client.post("/api/score/upright", files={"photo": jpeg_of(9)}, headers={"Authorization": ""})

    each = (SPARE_MB // limits.MOST_UPLOADS + 8) * MB
    with ExitStack() as phones:
        for _ in range(limits.MOST_UPLOADS):
            phones.enter_context(begun(server, "/api/score", each + MB, FORM)).send(FORM_OPENING + bytes(each))
        assert refusal(a_spectators_upload()) == (429, "busy")
        assert server.client.post("/api/score/upright", files={"photo": jpeg_of(9)}).status_code == 200
    eventually(lambda: a_spectators_upload().status_code == 200)


def test_with_every_seat_taken_all_have_the_shot_and_a_latecomer_can_poll(server):
    async def fill_the_hall():
        async with watching(server.port, limits.MOST_VIEWERS) as viewers:
            assert refusal(server.client.get("/api/stream")) == (429, "busy")
            await time_to_reach(viewers, b'"to_play":"green"', partial(server.post, EVENTS, shot("blue-1")))
            assert server.client.get("/api/tables/1").json()["to_play"] == "green"

    allow_many_connections()
    awaited(fill_the_hall())
    eventually(lambda: server.client.get("/api/health").json()["viewers"] == 0)


def test_an_upload_that_stops_arriving_is_given_up(serve):
    server = serve(program=winkeye_after("from winkeye.api import limits; limits.LONGEST_BODY_S = 0.2"))
    with begun(server, "/api/score", MB, FORM) as connection:
        connection.send(FORM_OPENING)
        assert answer(connection) == (408, "That took too long to arrive. Send it again with a better signal.")
