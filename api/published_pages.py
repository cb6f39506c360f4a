"""The spectators' pages, with the files that they load. static/lib/addresses.js leads them to the published names."""

import posixpath
import re
from dataclasses import replace

from winkeye.api.page import STATIC
from winkeye.api.routes.equipment import EQUIPMENT
from winkeye.api.routes.pages import ANALYSIS_PAGE, GAME_PAGE, HOME_PAGE, PLAYERS_PAGE, TABLE_PAGE
from winkeye.api.routes.tournament_pages import TOURNAMENT_PAGE, TOURNAMENTS_PAGE

PAGES = {
    "index.html": HOME_PAGE,
    "table.html": TABLE_PAGE,
    "game.html": GAME_PAGE,
    "analyse.html": ANALYSIS_PAGE,
    "players.html": PLAYERS_PAGE,
    "tournaments.html": TOURNAMENTS_PAGE,
    "tournament.html": TOURNAMENT_PAGE,
}
# A plain file server sends no such header.
_POLICY = """<meta http-equiv="Content-Security-Policy" content="default-src 'self'; base-uri 'none'" />"""
_ADVICE = "check that JavaScript is on, and that this page came from a web server: it can’t be opened as a file"
# A host serves it at any depth and from any subfolder, so it loads and links to nothing.
_MISSING = """<!doctype html>
<html lang="en-GB">
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="dark" />
  <title>No such page · winkeye</title>
  <body style="font-family: system-ui, sans-serif; margin: 2rem">
    <h1>There is no such table, game or page</h1>
    <p>Go back, and choose from the tables and results.</p>
  </body>
</html>
"""


def page_files() -> dict[str, bytes]:
    """Each page comes after all that it loads."""
    files = {"api/equipment.json": EQUIPMENT.model_dump_json().encode()}
    for name, source in PAGES.items():
        page = replace(source, advice=_ADVICE).html()
        for loaded in re.findall(r'"/static/([^"]+)"', page):
            _add(loaded, files)
        page = page.replace('"/static/', '"static/').replace("<html ", "<html data-published ")
        page = page.replace("<title>", f"{_POLICY}\n    <title>")
        files[name] = page.encode()
    return files | {"404.html": _MISSING.encode()}


def _add(name: str, files: dict[str, bytes]) -> None:
    if f"static/{name}" not in files:
        files[f"static/{name}"] = content = (STATIC / name).read_bytes()
        for imported in re.findall(r'(?:from|import) "(\.[^"]+)";', content.decode()):
            _add(posixpath.normpath(posixpath.join(posixpath.dirname(name), imported)), files)
