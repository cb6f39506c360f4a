"""Results for a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from winkeye.recorder.storage.games import Summary
from winkeye.rules.equipment import Colour
from winkeye.rules.sides import Side

_COLUMNS = ("game", "table", "created", "match", "mode", *Colour, *Side, "pot_out", "provisional", "shots")


def results_csv(summaries: Iterable[Summary]) -> bytes:
    """A row for each finished game. Points are decimals, since a spreadsheet takes 9/2 or 5-2 for a date."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(_COLUMNS)
    for game in summaries:
        if game.result:
            players = [_as_text(game.players.get(colour, "")) for colour in Colour]
            points = [f"{float(game.result.of(side)):.6g}" for side in Side]
            marks = ["yes" if mark else "no" for mark in (game.result.pot_out, game.provisional)]
            heading = [game.id, game.table, game.created, _as_text(game.match or ""), game.mode]
            writer.writerow([*heading, *players, *points, *marks, game.shots])
    # Excel reads accents only after a byte-order mark.
    return out.getvalue().encode("utf-8-sig")


def _as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula."""
    return f"'{name}" if name.startswith(tuple("=+-@＝＋－＠")) else name  # noqa: RUF001
