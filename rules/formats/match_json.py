"""The JSON of standings."""

from collections.abc import Iterable

from typing_extensions import TypedDict

from winkeye.rules.match import Standing
from winkeye.rules.words.notation import points_text


class StandingJson(TypedDict):
    place: int
    player: str
    games: int
    points: str
    text: str
    points_per_game: float


def standings_to_json(standings: Iterable[Standing]) -> list[StandingJson]:
    return [
        {
            "place": row.place,
            "player": row.player,
            "games": row.games,
            "points": str(row.points),
            "text": points_text(row.points),
            "points_per_game": round(float(row.points_per_game), 3),
        }
        for row in standings
    ]
