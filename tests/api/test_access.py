import re

import pytest

from winkeye.api.serving.token import scorers_token
from winkeye.api.site import Settings

PASS = {"type": "pass"}


def test_every_write_and_every_camera_route_needs_the_token(spectator):
    guarded = [
        (method, re.sub(r"{\w+}", "1", path))
        for path, methods in spectator.get("/openapi.json").json()["paths"].items()
        for method in methods
        if (method != "get" and not path.startswith("/api/score")) or "camera" in path or "picture" in path
    ]
    assert len(guarded) >= 15
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": "winkeye_scorer=the-token"}):
        assert {spectator.request(method, path, headers=headers).status_code for method, path in guarded} == {401}


def test_the_description_gives_the_scorers_role_to_just_the_routes_that_refuse_a_spectator(spectator):
    for path, methods in spectator.get("/openapi.json").json()["paths"].items():
        for method, route in methods.items() if path.startswith("/api/") and "stream" not in path else ():
            is_refused = spectator.request(method, re.sub(r"{\w+}", "1", path)).status_code == 401
            assert ({"HTTPBearer": ["scorer"]} in route.get("security", [])) == is_refused, f"{method} {path}"


def test_the_scorers_link_sets_a_cookie_that_scripts_and_other_sites_do_not_get(spectator, game):
    assert spectator.get("/scorer?token=wrong").status_code == 401
    assert not spectator.get("/api/session").json()["scorer"]
    reply = spectator.get("/scorer?token=the-token", follow_redirects=False)
    assert (reply.status_code, reply.headers["location"]) == (303, "/")
    assert re.search("HttpOnly.*SameSite=strict", reply.headers["set-cookie"])
    assert "the-token" not in reply.headers["set-cookie"]
    assert spectator.get("/api/session").json()["scorer"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://testserver"}, 200),
        ({"Origin": "http://hall.test:8000"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://testserver:81"}, 403),
        ({"Origin": "http://testserver.other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://other.test/page"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_the_cookie_works_only_from_our_own_pages(spectator, game, headers, status):
    spectator.get("/scorer?token=the-token", follow_redirects=False)
    assert spectator.post("/api/tables/1/events", json=PASS, headers=headers).status_code == status


@pytest.mark.parametrize("settings", [Settings("the-token", "https://winks.test", uploads_need_token=True)])
def test_on_a_public_server_only_the_scorer_uploads(spectator):
    for path in ("/api/score", "/api/score/upright"):
        assert spectator.post(path, files={"photo": b"x"}).status_code == 401
    assert spectator.post("/api/score", json={"winks": []}).status_code == 200
    assert spectator.get("/api/session").json()["may_upload"] is False


def test_the_token_is_made_once_unless_one_is_given(tmp_path, monkeypatch):
    monkeypatch.delenv("WINKEYE_TOKEN", raising=False)
    made = scorers_token(tmp_path)
    assert len(made) >= 24
    assert scorers_token(tmp_path) == made
    monkeypatch.setenv("WINKEYE_TOKEN", "given")
    assert scorers_token(tmp_path) == "given"
