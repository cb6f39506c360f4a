"""Results as an Excel workbook, whose numbers are numbers and whose names are text in every country."""

import io
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from fractions import Fraction

from xlsxwriter import Workbook

from winkeye.hall.storage.games import Summary
from winkeye.hall.storage.sheets import Row, cross_rows, draw_rows, game_rows, standings_rows
from winkeye.rules.match import Handicaps, standings
from winkeye.rules.tournaments.progress import Progress
from winkeye.rules.tournaments.tournament import Format

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_TWICE = "Each game is under both opponents, so a row adds up to twice the player's total."
# With a fixed date, the same results are the same bytes, which are neither sent nor published again.
_CREATED = datetime(2000, 1, 1)


def tournament_workbook(progress: Progress, summaries: Iterable[Summary], struck: Collection[int]) -> bytes:
    note: list[Row] = [(), (_TWICE,)] if progress.tournament.format is Format.INDIVIDUAL_PAIRS else []
    return _workbook(
        {
            "Standings": standings_rows(progress),
            "Cross-table": [*cross_rows(progress), *note],
            "Draw": draw_rows(progress),
            "Games": game_rows(summaries, lambda _: progress.handicaps, struck),
        }
    )


def results_workbook(
    summaries: Sequence[Summary], handicaps_of: Callable[[str | None], Handicaps], struck: Collection[int]
) -> bytes:
    """Its standings are by player, without handicaps."""
    counted = filter(None, (summary.for_standings for summary in summaries))
    players: list[Row] = [("place", "player", "games", "points", "points_per_game")]
    players += [(row.place, row.player, row.games, row.points, row.points_per_game) for row in standings(counted)]
    return _workbook({"Standings": players, "Games": game_rows(summaries, handicaps_of, struck)})


def _workbook(sheets: Mapping[str, Iterable[Row]]) -> bytes:
    with Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        bold, decimal = book.add_format({"bold": True}), book.add_format({"num_format": "0.00"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(line, column, str(cell), None if line else bold)
                    elif cell is not None:
                        sheet.write_number(line, column, float(cell), decimal if isinstance(cell, Fraction) else None)
            sheet.freeze_panes(1, 0)
            sheet.autofit(max_width=300)
    return out.getvalue()
