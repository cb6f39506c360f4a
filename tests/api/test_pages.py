import mimetypes
import re
import runpy
from graphlib import TopologicalSorter

import pytest

from winkeye.api.page import STATIC
from winkeye.api.routes import pages

SCRIPTS = {
    "/": "home",
    "/score": "score",
    "/docs": "docs",
    "/tables/2": "table",
    "/tables/2/overlay": "overlay",
    "/tables/2/setup": "setup",
    "/games/1": "game",
}


@pytest.mark.parametrize(("path", "script"), SCRIPTS.items())
def test_each_page_loads_its_script_and_all_that_it_names_is_served(spectator, path, script):
    loaded = re.findall(r'"(/static/[^"]+)"', spectator.get(path).text)
    assert f"/static/pages/{script}.js" in loaded
    assert {spectator.get(file).status_code for file in loaded} == {200}


def test_the_folders_of_scripts_import_each_other_in_no_circle():
    imports = {}
    for script in STATIC.glob("*/*.js"):
        imports.setdefault(script.parent.name, set()).update(re.findall(r'"\.\./(\w+)/', script.read_text("utf-8")))
    order = list(TopologicalSorter({folder: used - {folder} for folder, used in imports.items()}).static_order())
    assert order.index("lib") < order.index("pages")


@pytest.mark.parametrize("path", ["none.js", "%2e%2e/data/winkeye.sqlite3", "%00", "x" * 5000])
def test_nothing_else_is_served(spectator, path):
    assert spectator.get(f"/static/{path}").json()["error"]["code"] == "not_found"


@pytest.mark.parametrize(("suffix", "media_type"), [(".css", "text/css"), (".js", "text/javascript")])
def test_a_wrong_type_in_the_registry_is_overruled(spectator, tmp_path, monkeypatch, suffix, media_type):
    monkeypatch.setattr(pages.files, "all_directories", [tmp_path])
    mimetypes.add_type("text/plain", suffix)
    runpy.run_path(pages.__file__)
    (tmp_path / f"file{suffix}").touch()
    assert spectator.get(f"/static/file{suffix}").headers["content-type"].startswith(media_type)


def test_pages_may_run_only_their_own_files(spectator):
    assert spectator.get("/score").headers["content-security-policy"].startswith("default-src 'self'")
