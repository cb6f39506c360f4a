"""The JSON of standings."""

from collections.abc import Iterable

from winkeye.rules.formats.position_json import Json
from winkeye.rules.match import Standing
from winkeye.rules.words.notation import points_text


def standings_to_json(standings: Iterable[Standing]) -> list[Json]:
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
