import mimetypes
import runpy

import pytest

from winkeye.api.routes import pages

PAGES = {
    "/": "index.html",
    "/score": "score.html",
    "/docs": "docs.html",
    "/tables/2": "table.html",
    "/tables/2/overlay": "overlay.html",
    "/tables/2/setup": "setup.html",
    "/games/1": "game.html",
    "/static/mat.js": "mat.js",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    (tmp_path / "static").mkdir()
    for name in PAGES.values():
        (tmp_path / "static" / name).write_text(name)
    monkeypatch.setattr(pages.files, "all_directories", [tmp_path / "static"])


def test_each_page_is_its_file(spectator):
    assert {path: spectator.get(path).text for path in PAGES} == PAGES
    assert spectator.get("/static/mat.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize("path", ["none.js", "%2e%2e/data/winkeye.sqlite3", "%00", "x" * 5000])
def test_nothing_else_is_served(spectator, path):
    assert spectator.get(f"/static/{path}").json()["error"]["code"] == "not_found"


@pytest.mark.parametrize(("suffix", "media_type"), [(".css", "text/css"), (".js", "text/javascript")])
def test_a_wrong_type_in_the_registry_is_overruled(spectator, tmp_path, suffix, media_type):
    mimetypes.add_type("text/plain", suffix)
    runpy.run_path(pages.__file__)
    (tmp_path / "static" / f"file{suffix}").touch()
    assert spectator.get(f"/static/file{suffix}").headers["content-type"].startswith(media_type)


def test_pages_may_run_only_their_own_files(spectator):
    assert spectator.get("/score").headers["content-security-policy"].startswith("default-src 'self'")
