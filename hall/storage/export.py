"""Results as CSV files."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction

from winkeye.hall.storage.games import Summary
from winkeye.hall.storage.sheets import Cell, Row, cross_rows, draw_rows, game_rows, standings_rows
from winkeye.rules.match import Handicaps
from winkeye.rules.tournaments.progress import Progress

# Where a spreadsheet may begin a cell, if a formula would follow. Half of Europe's split at semicolons, quoted or not.
_BEFORE_FORMULA = re.compile(r"""(^|[;\t])(?=[\s"]*[=+\-@＝＋－＠])""")  # noqa: RUF001


def results_csv(
    summaries: Iterable[Summary], handicaps_of: Callable[[str | None], Handicaps], struck: Collection[int] = ()
) -> bytes:
    return _csv(game_rows(summaries, handicaps_of, struck))


def standings_csv(progress: Progress) -> bytes:
    """With the cross-table: a column for the points taken from each entrant."""
    both = zip(standings_rows(progress), cross_rows(progress), strict=True)
    return _csv([*standing, *against[1:]] for standing, against in both)


def draw_csv(progress: Progress) -> bytes:
    return _csv(draw_rows(progress))


def _csv(rows: Iterable[Row]) -> bytes:
    out = io.StringIO()
    for row in rows:
        cells = list(map(_text, row))
        csv.writer(out, quoting=csv.QUOTE_ALL if ";" in "".join(cells) else csv.QUOTE_MINIMAL).writerow(cells)
    # Excel reads accents only after a byte-order mark.
    return out.getvalue().encode("utf-8-sig")


def _text(cell: Cell) -> str:
    """A spreadsheet would take 9/2 for a date, and run a name such as =1+1."""
    if isinstance(cell, Fraction):
        return f"{float(cell):.6g}"
    return _BEFORE_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else "" if cell is None else str(cell)
