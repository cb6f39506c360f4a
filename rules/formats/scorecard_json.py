"""The JSON of a match's scorecard."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from typing_extensions import TypedDict

from winkeye.rules.formats.shapes import About
from winkeye.rules.scoring import Score
from winkeye.rules.tournaments.progress import FixtureStatus, Progress
from winkeye.rules.tournaments.tournament import Fixture, Format, Team
from winkeye.rules.words.notation import points_text


class ScorecardGameJson(TypedDict):
    game_id: int | None
    table: int
    status: FixtureStatus
    provisional: bool


class ScorecardRowJson(TypedDict):
    players: list[str]
    points: Annotated[list[str | None], About("In each game, as players write them, with any handicaps.")]
    total: str
    if_ended_now: Annotated[str | None, About("In a table's state: the total if its game ended as it stands.")]


class ScorecardJson(TypedDict):
    tournament: int
    games: list[ScorecardGameJson]
    rows: Annotated[list[ScorecardRowJson], About("In the order of entry, whoever leads or has which colours.")]


def scorecard_to_json(progress: Progress, live: tuple[Fixture, Score] | None = None) -> ScorecardJson | None:
    """None unless it is a match. `live` is a fixture, and its game's score so far."""
    if progress.tournament.format is not Format.MATCH:
        return None
    supposed = None
    if live and progress.status(live[0]) is FixtureStatus.PLAYING:
        ended = replace(progress.games[live[0].id], over=True, score=live[1])
        supposed = replace(progress, games={**progress.games, live[0].id: ended})
    return {
        "tournament": progress.tournament.id,
        "games": [
            {
                "game_id": progress.games[each.id].id if each.id in progress.games else None,
                "table": progress.table(each),
                "status": progress.status(each),
                "provisional": progress.is_provisional(each),
            }
            for each in progress.fixtures
        ],
        "rows": [
            {
                "players": list(entrant),
                "points": _points(progress, entrant),
                "total": _total(progress, entrant),
                "if_ended_now": _total(supposed, entrant) if supposed else None,
            }
            for entrant in progress.points
        ],
    }


def _points(progress: Progress, entrant: Team) -> list[str | None]:
    taken = {
        fixture.id: points_text(points) + "*" * bool((score := progress.score(fixture)) and score.pot_out)
        for fixture, points in progress.points[entrant]
    }
    return [taken.get(fixture.id) for fixture in progress.fixtures]


def _total(progress: Progress, entrant: Team) -> str:
    return points_text(sum((points for _, points in progress.points[entrant]), Fraction(0)))
