"""The JSON of a tournament."""

from typing import Annotated

from typing_extensions import TypedDict

from winkeye.rules.formats.position_json import ResultJson, result_to_json
from winkeye.rules.formats.scorecard_json import ScorecardJson, scorecard_to_json
from winkeye.rules.formats.shapes import About
from winkeye.rules.match import without_handicap
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.progress import EntrantStanding, FixtureStatus, Progress
from winkeye.rules.tournaments.tournament import Fixture, Format, Tournament
from winkeye.rules.words.match_line import match_line
from winkeye.rules.words.notation import points_text


class FixtureJson(TypedDict):
    id: int
    tournament: int
    round: int
    table: Annotated[int, About("Where it is drawn or, once it has a game, where that is.")]
    blue_red: list[str]
    green_yellow: list[str]
    status: FixtureStatus
    game_id: int | None
    score: ResultJson | None
    adjusted: Annotated[ResultJson | None, About("The score with handicaps, which is what counts.")]
    provisional: bool
    forfeited_by: Annotated[Side | None, About("Null too where both sides have withdrawn, which is 0–0.")]
    absent: Annotated[list[str], About("Who is drawn in it, and has withdrawn without playing it.")]
    struck: Annotated[bool, About("It counts for nobody.")]


class StageJson(TypedDict):
    id: int
    name: str
    entrants: list[list[str]]


class EntrantStandingJson(TypedDict):
    place: int
    players: list[str]
    games: int
    points: str
    text: str
    points_per_game: float | None
    average: Annotated[str, About("Over the games really played. It is what a forfeit gives.")]
    withdrawn: bool
    against: Annotated[list[list[str]], About("The cross-table: points in each game against each row, in order.")]


class TournamentHeadingJson(TypedDict):
    id: int
    name: str
    format: Format
    winner: Annotated[list[str] | None, About("An entrant, once nobody can catch them.")]
    finished: bool
    closed: bool
    match_line: Annotated[str | None, About("A match's running total.")]


class TournamentJson(TournamentHeadingJson):
    entrants: list[list[str]]
    withdrawn: list[list[str]]
    tables: list[int]
    limit_s: float | None
    fixtures: list[FixtureJson]
    carried: Annotated[list[FixtureJson], About("The games of an earlier stage that count in this one.")]
    next_stages: Annotated[list[StageJson], About("The open tournaments that were drawn from this one.")]
    standings: list[EntrantStandingJson]
    provisional_games: int
    scorecard: Annotated[ScorecardJson | None, About("Null unless it is a match.")]
    handicaps: dict[str, float]
    without_handicap: Annotated[list[str], About("Who has none, if anyone has one. Their games are scored level.")]


def fixture_to_json(progress: Progress, fixture: Fixture) -> FixtureJson:
    game, score, adjusted = progress.games.get(fixture.id), progress.score(fixture), progress.adjusted(fixture)
    losers = progress.forfeited_by(fixture)
    return {
        "id": fixture.id,
        "tournament": progress.tournament.id,
        "round": fixture.round,
        "table": progress.table(fixture),
        "blue_red": list(fixture.blue_red),
        "green_yellow": list(fixture.green_yellow),
        "status": progress.status(fixture),
        "game_id": game.id if game else None,
        "score": result_to_json(score) if score else None,
        "adjusted": result_to_json(adjusted) if adjusted else None,
        "provisional": progress.is_provisional(fixture),
        "forfeited_by": losers[0] if len(losers) == 1 else None,
        "absent": list(progress.absent(fixture)),
        "struck": progress.is_struck(fixture),
    }


def stage_to_json(stage: Tournament) -> StageJson:
    return {"id": stage.id, "name": stage.name, "entrants": [list(entrant) for entrant in stage.active]}


def tournament_heading_to_json(progress: Progress) -> TournamentHeadingJson:
    tournament = progress.tournament
    return {
        "id": tournament.id,
        "name": tournament.name,
        "format": tournament.format,
        "winner": list(progress.winner) if progress.winner else None,
        "finished": progress.is_finished,
        "closed": tournament.closed,
        "match_line": match_line(progress),
    }


def tournament_to_json(progress: Progress) -> TournamentJson:
    tournament = progress.tournament
    return {
        **tournament_heading_to_json(progress),
        "entrants": [list(entrant) for entrant in tournament.entrants],
        "withdrawn": [list(entrant) for entrant in tournament.withdrawn],
        "tables": list(tournament.tables),
        "limit_s": tournament.limit_s,
        "fixtures": [fixture_to_json(progress, fixture) for fixture in progress.fixtures],
        "carried": [fixture_to_json(progress, fixture) for fixture in progress.carried],
        "next_stages": list(map(stage_to_json, progress.next_stages)),
        "standings": [_standing_to_json(progress, row) for row in progress.standings],
        "provisional_games": sum(map(progress.is_provisional, progress.counted)),
        "scorecard": scorecard_to_json(progress),
        "handicaps": {name: float(handicap) for name, handicap in progress.handicaps.items()},
        "without_handicap": without_handicap(tournament.names, progress.handicaps) if progress.handicaps else [],
    }


def _standing_to_json(progress: Progress, row: EntrantStanding) -> EntrantStandingJson:
    per_game = row.points_per_game
    return {
        "place": row.place,
        "players": list(row.players),
        "games": row.games,
        "points": str(row.points),
        "text": points_text(row.points),
        "points_per_game": None if per_game is None else round(float(per_game), 3),
        "average": points_text(progress.average(row.players)),
        "withdrawn": row.players in progress.tournament.withdrawn,
        "against": [list(map(points_text, games)) for games in progress.against(row.players)],
    }
