"""Results as rows for a spreadsheet, the headings first."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction

from winkeye.hall.storage.games import Summary
from winkeye.rules.equipment import Colour
from winkeye.rules.match import GameResult, Handicaps, handicapped
from winkeye.rules.scoring import Score
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.progress import Progress
from winkeye.rules.tournaments.tournament import team_text

Cell = str | int | Fraction | None
Row = Sequence[Cell]

_ADJUSTED = tuple(f"{side}_adjusted" for side in Side)


def game_rows(
    summaries: Iterable[Summary], handicaps_of: Callable[[str | None], Handicaps], struck: Collection[int]
) -> Iterator[Row]:
    """Each finished game, adjusted by the handicaps of its match. One that is `struck` has no adjusted points."""
    yield "game", "table", "created", "match", "mode", *Colour, *Side, "pot_out", "provisional", "shots", *_ADJUSTED
    for game in summaries:
        if game.result:
            match, adjusted = game.match, None
            if game.id in struck:
                match = f"{match or ''} (struck out)"
            else:
                adjusted = handicapped(GameResult(game.players, game.result), handicaps_of(match))
            heading = [game.id, game.table, game.created, match, game.mode, *map(game.players.get, Colour)]
            marks = [_mark(game.result.pot_out), _mark(game.provisional)]
            yield [*heading, *_points(game.result), *marks, game.shots, *_points(adjusted)]


def standings_rows(progress: Progress) -> Iterator[Row]:
    yield "place", "entrant", "games", "points", "points_per_game", "provisional"
    for row in progress.standings:
        doubt = _mark(any(progress.is_provisional(fixture) for fixture, _ in progress.points[row.players]))
        yield row.place, team_text(row.players), row.games, row.points, row.points_per_game, doubt


def cross_rows(progress: Progress) -> Iterator[Row]:
    """The points that each entrant took from each other, in the order of the standings."""
    yield "entrant", *(team_text(row.players) for row in progress.standings)
    for row in progress.standings:
        against = (sum(games, Fraction(0)) if games else None for games in progress.against(row.players))
        yield team_text(row.players), *against


def draw_rows(progress: Progress) -> Iterator[Row]:
    """The games that are kept from the last stage come first. The adjusted points are those that count."""
    yield "fixture", "round", "table", *Colour, "status", *Side, *_ADJUSTED, "provisional"
    for each in (*progress.carried, *progress.fixtures):
        is_struck = progress.is_struck(each)
        status = "struck_out" if is_struck else progress.status(each) if each.id in progress.by_id else "kept"
        points = [*_points(progress.score(each)), *_points(None if is_struck else progress.adjusted(each))]
        heading = [each.id, each.round, progress.table(each), *map(each.players.get, Colour)]
        yield [*heading, status, *points, _mark(progress.is_provisional(each))]


def _points(score: Score | None) -> list[Cell]:
    return [score.of(side) if score else None for side in Side]


def _mark(is_so: bool) -> str:
    return "yes" if is_so else "no"
