"""The spectators' pages, with the files that they load. static/lib/addresses.js leads them to the published names."""

import posixpath
import re
from pathlib import Path

STATIC = Path(__file__).resolve().parent.parent / "static"
PAGES = {
    "index.html": "index.html",
    "table.html": "table.html",
    "game.html": "game.html",
    "players.html": "players/players.html",
    "tournaments.html": "tournaments/list.html",
    "tournament.html": "tournaments/tournament.html",
}
# A plain file server sends no such header.
_POLICY = """<meta http-equiv="Content-Security-Policy" content="default-src 'self'; base-uri 'none'" />"""
_ADVICE = "check that JavaScript is on, and that this page came from a web server: it can’t be opened as a file"


def page_files() -> dict[str, bytes]:
    """Each page comes after all that it loads."""
    files: dict[str, bytes] = {}
    for name, source in PAGES.items():
        page = (STATIC / source).read_text("utf-8")
        for loaded in re.findall(r'"/static/([^"]+)"', page):
            _add(loaded, files)
        page = page.replace('"/static/', '"static/').replace("<html ", "<html data-published ")
        page = re.sub(r"(?<=If this stays, )[^.]+", _ADVICE, page.replace("<title>", f"{_POLICY}\n    <title>"))
        files[name] = page.encode()
    return files


def _add(name: str, files: dict[str, bytes]) -> None:
    if f"static/{name}" not in files:
        files[f"static/{name}"] = content = (STATIC / name).read_bytes()
        for imported in re.findall(r'(?:from|import) "(\.[^"]+)";', content.decode()):
            _add(posixpath.normpath(posixpath.join(posixpath.dirname(name), imported)), files)
