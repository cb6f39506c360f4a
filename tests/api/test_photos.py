import base64
import io

import PIL.Image
import pytest
from pydantic import TypeAdapter

from tests.recorder.stand_ins import SQUOP_IN_DOUBT, jpeg_of, position
from tests.vision.heaps import with_the_rest
from winkeye.api.routes.positions import ReadingJson
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import MAX_BYTES

as_described = TypeAdapter(ReadingJson).validate_python


def image_in(data_url):
    return PIL.Image.open(io.BytesIO(base64.b64decode(data_url.removeprefix("data:image/jpeg;base64,"))))


def test_a_position_is_scored_and_its_doubt_settled_with_nothing_stored(spectator):
    reading = spectator.post("/api/score", json=position("blue-1", "green-1") | {"doubts": [SQUOP_IN_DOUBT]}).json()
    assert (as_described(reading)["score"]["text"], reading["certain"]) == ("3½–3½", False)
    settled = spectator.post("/api/score/settle", json={"reading": reading, "doubt": 0, "picks": [1]}).json()
    assert (settled["score"]["text"], settled["doubts"]) == ("5–2", [])
    assert spectator.get("/api/games").json()["total"] == 0


def test_a_photo_with_no_mat_is_refused_but_can_be_had_upright_to_tap_its_corners(spectator):
    sideways, exif = io.BytesIO(), PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.new("RGB", (400, 300), "grey").save(sideways, "JPEG", exif=exif)
    files = {"photo": ("café.jpg", sideways.getvalue())}
    error = spectator.post("/api/score", files=files).json()["error"]
    assert (error["code"], "café.jpg" in error["message"]) == ("no_mat", True)
    upright = spectator.post("/api/score/upright", files=files).json()
    assert image_in(upright["jpeg"]).size == (upright["width_px"], upright["height_px"]) == (300, 400)
    in_a_line = {"corners": "[[10, 10], [50, 50], [90, 90], [130, 130]]"}
    assert spectator.post("/api/score", files=files, data=in_a_line).json()["error"]["code"] == "bad_corners"


def test_bad_uploads_are_refused_with_their_codes(spectator):
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    replies = [
        spectator.post("/api/score", files={"photo": ("a.jpg", b"")}),
        spectator.post("/api/score", files={"photo": ("a.jpg", jpeg_of(9)[:400])}),
        spectator.post("/api/score", files={"picture": jpeg_of(9)}),
        spectator.post("/api/score", content=b"nonsense", headers=form),
        spectator.post("/api/score", content=b"", headers=form | {"Content-Length": str(2 * MAX_BYTES)}),
    ]
    codes = [reply.json()["error"]["code"] for reply in replies]
    assert codes == ["unreadable_image", "unreadable_image", "bad_request", "bad_request", "too_large"]
    assert spectator.app.state.site.spectators_uploads.taken == 0


@pytest.mark.parametrize("path", ["/api/score", "/api/tables/1/photos"])
def test_up_to_four_photos_reach_the_reader_in_their_order(scorer, game, monkeypatch, path):
    def refuse(_, upload):
        raise WinkeyeError("no_mat", " ".join(f"{each.name}={each.data.decode()}" for each in upload.photos))

    monkeypatch.setattr(scorer.app.state.site.scorers_uploads.workers, "call", refuse)
    files = [("photo", (name, name.upper().encode())) for name in "abcde"]
    assert scorer.post(path, files=files[:4]).json()["error"]["message"] == "a=A b=B c=C d=D"
    assert scorer.post(path, files=files).json()["error"]["message"] == "5 photos came. Send at most 4."


def test_a_burst_of_uploads_is_refused_at_once_and_leaves_room_for_the_scorer(scorer, spectator):
    seats = scorer.app.state.site.spectators_uploads
    seats.taken = seats.count
    refusal = spectator.post("/api/score/upright", files={"photo": jpeg_of(9)})
    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "5")
    assert scorer.post("/api/score/upright", files={"photo": jpeg_of(9)}).status_code == 200


@pytest.fixture
def photo(shared):
    return {"photo": min((shared / "scenes").glob("1080p*.jpg")).read_bytes()}


def test_a_photo_is_read_with_its_pictures(spectator, photo):
    reading = as_described(spectator.post("/api/score?picture=true&marked_up=true", files=photo).json())
    assert len(reading["winks"]) == 24
    assert image_in(reading["picture"]["jpeg"]).size == (1920, 1080)
    assert image_in(reading["marked_up"]).format == "JPEG"


def test_a_photo_is_filed_as_a_correction_a_shot_or_the_final_position(scorer, game, photo):
    corrected = scorer.post("/api/tables/1/photos", files=photo).json()
    assert (corrected["view"]["kind"], corrected["last_shot"]) == ("photo", None)
    shot = scorer.post("/api/tables/1/photos?as=shot", files=photo).json()
    assert (shot["last_shot"]["moves"], shot["position"]) == ([], corrected["position"])
    assert scorer.post("/api/tables/1/photos?as=final", files=photo).json()["view"]["kind"] == "final"
    assert scorer.get(f"{game}/pictures/2").headers["content-type"] == "image/jpeg"


def test_anyone_may_edit_a_reading_and_get_its_counts(spectator):
    changes = [{"action": "pot", "wink": "red-1"}, {"action": "move", "wink": "blue-3", "mm": [50, 50]}]
    reply = spectator.post("/api/score/edit", json={"reading": {"winks": []}, "changes": changes})
    assert reply.json()["tiddlies"] == {"blue": 1, "green": 0, "red": 3, "yellow": 0}


def test_the_editors_baselines_follow_the_mat_and_a_wink_that_went_off_comes_back(spectator):
    def edit(action, **more):
        changes = [{"action": action, "wink": "blue-1", "mm": [700, 400]}]
        return spectator.post(
            "/api/score/edit", json={"reading": position("blue-1"), "changes": changes, **more}
        ).json()

    small = {"length_mm": 1500, "width_mm": 900}
    assert edit("move")["tiddlies"]["blue"] == 1
    assert edit("move", mat=small)["error"]["code"] == "out_of_field"
    assert Mat(**small).behind_baseline_mm(edit("off", mat=small)["winks"][0]["mm"]) == pytest.approx(-22, abs=0.1)


def test_a_photo_is_read_on_the_size_of_mat_that_is_given(spectator):
    photo = io.BytesIO()
    PIL.Image.fromarray(with_the_rest([]).photo()).save(photo, "JPEG")
    fields = {"corners": "[[0, 0], [1088, 0], [1088, 680], [0, 680]]", "mat": "64x40cm"}
    reading = spectator.post("/api/score?picture=true", files={"photo": photo.getvalue()}, data=fields).json()
    assert reading["mat"] == {"length_mm": 640, "width_mm": 400}
    refusal = spectator.post("/api/score", files={"photo": photo.getvalue()}, data={"mat": "big"})
    assert refusal.json()["error"]["code"] == "bad_mat"
