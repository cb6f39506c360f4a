import io
import json
import zipfile

import PIL.Image

from tests.recorder.stand_ins import PASSWORD, SQUOP_IN_DOUBT, eventually

CAMERA = "/api/tables/1/camera"


def test_a_scorer_chooses_a_camera_sets_its_corners_and_sees_its_pictures(scorer, game, mjpeg, script):
    assert scorer.get(CAMERA).json() is None
    assert scorer.put(CAMERA, json={"source": mjpeg.address}).status_code == 200
    eventually(lambda: scorer.get(CAMERA).json()["checks"])
    assert scorer.put("/api/tables/2/camera", json={"source": mjpeg.address}).status_code == 409

    picture = scorer.get(f"{CAMERA}/picture")
    assert (PIL.Image.open(io.BytesIO(picture.content)).size, picture.headers["cache-control"]) == (
        (320, 180),
        "no-store",
    )
    in_a_line = [[10, 10], [50, 50], [90, 90], [130, 130]]
    assert scorer.put(f"{CAMERA}/corners", json={"corners": in_a_line}).json()["error"]["code"] == "bad_corners"
    corners = [[20, 20], [300, 160], [300, 20], [20, 160]]
    assert sorted(scorer.put(f"{CAMERA}/corners", json={"corners": corners}).json()["outline"]) == sorted(corners)

    assert scorer.get(f"{game}/report").status_code == 404
    assert scorer.put(f"{CAMERA}/keeping", json={"on": True}).json()["games"] == []
    eventually(lambda: script.heard("began").endswith("corners=4"))
    script.tell("calibrate")
    eventually(lambda: scorer.get(f"{game}/report").is_success)

    script.tell("shot", "blue-1")
    [step] = eventually(lambda: scorer.get(f"{game}/history").json()["steps"])
    assert step["has_picture"]
    assert scorer.get(f"{game}/pictures/0").headers["content-type"] == "image/jpeg"
    scorer.post("/api/tables/1/events", json={"type": "amend", "event": 0, "doubts": [SQUOP_IN_DOUBT]})
    assert PIL.Image.open(io.BytesIO(scorer.get("/api/tables/1/doubts/0/picture").content)).size == (480, 480)

    assert not scorer.put(f"{CAMERA}/keeping", json={"on": False}).json()["on"]
    with zipfile.ZipFile(io.BytesIO(scorer.get(f"{game}/report").content)) as report:
        contents = json.loads(report.read("report.json"))
        assert (contents["corrections"], contents["frames"][0]["events"]) == ([1], 0)
        assert PIL.Image.open(report.open(f"frames/{contents['frames'][0]['picture']}")).size == (320, 180)

    for path in (CAMERA, game, "/api/health", "/api/tables"):
        assert "s3cr" not in scorer.get(path).text
    assert scorer.put(CAMERA, json={"source": None}).json() is None
    assert scorer.get("/api/tables/1").json()["view"]["kind"] == "last_seen"
    assert [f"/api/games/{each['id']}" for each in scorer.get(f"{CAMERA}/keeping").json()["games"]] == [game]
    assert scorer.delete(f"{CAMERA}/keeping").json()["games"] == []


def test_a_camera_that_gives_no_picture_is_refused_and_changes_nothing(scorer, mjpeg):
    before = scorer.get("/api/tables/1").json()
    replies = [
        scorer.put(CAMERA, json={"source": source})
        for source in (mjpeg.address.replace(PASSWORD, "s3cr@wrong"), __file__, [mjpeg.address])
    ]
    assert [reply.json()["error"]["code"] for reply in replies] == ["no_camera", "bad_camera", "bad_request"]
    assert not any("s3cr" in reply.text for reply in replies)
    assert scorer.get("/api/tables/1").json() == before
