"""Results for a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from winkeye.hall.storage.games import Summary
from winkeye.rules.equipment import Colour
from winkeye.rules.match import GameResult, Handicaps, handicapped
from winkeye.rules.scoring import Score
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.progress import Progress
from winkeye.rules.tournaments.tournament import team_text

_ADJUSTED = tuple(f"{side}_adjusted" for side in Side)
_COLUMNS = ("game", "table", "created", "match", "mode", *Colour, *Side, "pot_out", "provisional", "shots", *_ADJUSTED)


def results_csv(summaries: Iterable[Summary], handicaps_of: Callable[[str | None], Handicaps]) -> bytes:
    """A row for each finished game, adjusted by the handicaps of its match."""
    rows: list[Sequence[object]] = [_COLUMNS]
    for game in summaries:
        if game.result:
            players = [_as_text(game.players.get(colour, "")) for colour in Colour]
            marks = [_mark(game.result.pot_out), _mark(game.provisional)]
            heading = [game.id, game.table, game.created, _as_text(game.match or ""), game.mode]
            adjusted = handicapped(GameResult(game.players, game.result), handicaps_of(game.match))
            rows.append([*heading, *players, *_points(game.result), *marks, game.shots, *_points(adjusted)])
    return _sheet(rows)


def standings_csv(progress: Progress) -> bytes:
    """With the cross-table: a column for the points taken from each entrant."""
    names = [_as_text(team_text(row.players)) for row in progress.standings]
    rows: list[Sequence[object]] = [("place", "entrant", "games", "points", "points_per_game", "provisional", *names)]
    for row, name in zip(progress.standings, names, strict=True):
        against = [_decimal(sum(games, Fraction(0)) if games else None) for games in progress.against(row.players)]
        doubt = _mark(any(progress.is_provisional(fixture) for fixture, _ in progress.points[row.players]))
        rows.append([row.place, name, row.games, _decimal(row.points), _decimal(row.points_per_game), doubt, *against])
    return _sheet(rows)


def draw_csv(progress: Progress) -> bytes:
    rows: list[Sequence[object]] = [("fixture", "round", "table", *Colour, "status", *Side, *_ADJUSTED, "provisional")]
    for each in progress.tournament.fixtures:
        heading = [each.id, each.round, progress.table(each), *(_as_text(each.players[colour]) for colour in Colour)]
        points = [*_points(progress.score(each)), *_points(progress.adjusted(each))]
        rows.append([*heading, progress.status(each), *points, _mark(progress.is_provisional(each))])
    return _sheet(rows)


def _sheet(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(out := io.StringIO()).writerows(rows)
    # Excel reads accents only after a byte-order mark.
    return out.getvalue().encode("utf-8-sig")


def _points(score: Score | None) -> list[str]:
    return [_decimal(score.of(side) if score else None) for side in Side]


def _decimal(points: Fraction | None) -> str:
    """A spreadsheet takes 9/2 or 5-2 for a date."""
    return "" if points is None else f"{float(points):.6g}"


def _mark(is_so: bool) -> str:
    return "yes" if is_so else "no"


def _as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula."""
    return f"'{name}" if name.startswith(tuple("=+-@＝＋－＠")) else name  # noqa: RUF001
