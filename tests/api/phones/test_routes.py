import io
import re
import time

import PIL.Image
import pytest
from fastapi.testclient import TestClient

from tests.apps import create_app
from tests.recorder.stand_ins import eventually, jpeg_of, with_noise
from winkeye.api import limits
from winkeye.recorder.cameras.addresses import parse_source

CAMERA = "/api/tables/1/camera"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def send(client, key, frame=None, table=1, **query):
    frame = with_noise(jpeg_of(100), int(time.monotonic()) % 2) if frame is None else frame
    return client.post(f"/api/tables/{table}/camera/frames", content=frame, headers=bearer(key), params=query)


def refusal(reply):
    return reply.status_code, reply.json()["error"]["code"]


def claiming(size):
    """A JPEG whose header gives this size."""
    frame = jpeg_of(100)
    start = frame.index(b"\xff\xc0") + 5
    return frame[:start] + b"".join(side.to_bytes(2) for side in size[::-1]) + frame[start + 4 :]


@pytest.fixture
def key(scorer):
    assert scorer.put(CAMERA, json={"source": "phone"}).json()["kind"] == "phone"
    link = scorer.get(f"{CAMERA}/link").json()
    assert link["url"] == f"http://hall.test:8000/tables/1/phone#{link['key']}"
    return link["key"]


def test_a_phones_frames_are_followed_and_it_is_told_how_it_is_aimed(scorer, spectator, game, key, script):
    eventually(lambda: "scan the code" in (spectator.get("/api/tables/1").json()["camera"]["trouble"] or ""))
    script.tell("calibrate")
    aim = eventually(lambda: (reply := send(spectator, key).json()).get("outline") and reply)
    assert (aim["mode"]["width_px"], aim["sees_mat"], aim["checks"][0]["name"]) == (320, True, "focus")
    script.tell("shot", "blue-1")
    eventually(lambda: send(spectator, key) and spectator.get("/api/tables/1").json()["last_shot"])

    def trouble_at(**how):
        eventually(lambda: send(spectator, key, **how).is_success)
        return scorer.get(CAMERA).json()["trouble"]

    assert "battery is low" in eventually(lambda: trouble_at(battery=0.15))
    eventually(lambda: trouble_at(battery=0.9) is None)
    assert "damaged" in eventually(lambda: trouble_at(frame=jpeg_of(100)[:-200]))
    assert key not in scorer.get(CAMERA).text + spectator.get("/api/tables").text


def test_the_link_sends_frames_to_its_own_table_and_does_nothing_else(scorer, spectator, game, key):
    scorer.put("/api/tables/2/camera", json={"source": "phone"})
    guarded = [
        (method, re.sub(r"{\w+}", "1", path))
        for path, methods in spectator.get("/openapi.json").json()["paths"].items()
        for method in methods
        if not path.startswith("/api/score") and (method != "get" or re.search("camera|report|links", path))
    ]
    allowed = [each for each in guarded if spectator.request(*each, headers=bearer(key)).status_code != 401]
    assert allowed == [("post", f"{CAMERA}/frames")]
    assert send(spectator, key, table=2).status_code == 401
    assert send(spectator, scorer.get("/api/links").json()[0]["key"]).status_code == 401


def test_a_link_outlasts_a_second_tap_and_a_restart_but_not_cancelling(scorer, key, hall, open_hall, settings):
    scorer.put(CAMERA, json={"source": "phone"})
    assert send(scorer, key).is_success
    hall.close()
    with TestClient(create_app(open_hall(parse_source("phone")), settings), headers=bearer(settings.token)) as again:
        assert send(again, key).is_success
        fresh = again.delete(f"{CAMERA}/link").json()["key"]
        assert [send(again, each).status_code for each in (key, fresh)] == [401, 200]
        again.put(CAMERA, json={"source": None})
        assert send(again, fresh).status_code == 401
        assert refusal(send(again, settings.token)) == (422, "bad_camera")


def test_frames_are_limited_in_kind_size_rate_and_sender(spectator, key, monkeypatch):
    PIL.Image.new("RGB", (320, 180)).save(png := io.BytesIO(), "PNG")
    for frame in (b"", b"\xff\xd8\xff", png.getvalue(), claiming((320, 8))):
        assert refusal(send(spectator, key, frame)) == (422, "bad_frame")
    for frame in (bytes(limits.MOST_FRAME_BYTES + 1), claiming((5000, 4000)), claiming((65000, 65000))):
        assert refusal(send(spectator, key, frame)) == (413, "too_large")
    monkeypatch.setattr("winkeye.recorder.cameras.phones.MOST_FRAMES_PER_S", 0.001)
    monkeypatch.setattr("winkeye.recorder.cameras.phones.SILENT_AFTER_S", 1000)
    assert send(spectator, key, sender="one").is_success
    assert refusal(send(spectator, key, sender="one")) == (429, "busy")
    assert refusal(send(spectator, key, sender="two")) == (409, "camera_in_use")
