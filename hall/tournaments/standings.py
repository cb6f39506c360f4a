"""Standings and names, from the stored summaries."""

from collections.abc import Iterable, Mapping, Sequence

from typing_extensions import TypedDict

from winkeye.hall.storage.games import Summary
from winkeye.hall.storage.log import Log
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.match_json import StandingJson, standings_to_json
from winkeye.rules.match import player_key, standings, without_handicap
from winkeye.rules.tournaments.tournament import Tournament


class StandingsJson(TypedDict):
    match: str | None
    standings: list[StandingJson]
    games: int
    provisional_games: int
    handicaps: dict[str, float]
    handicapped: bool
    without_handicap: list[str]


class NamesUsedJson(TypedDict):
    players: list[str]
    matches: list[str]


def standings_of(
    summaries: Sequence[Summary], match: str | None, handicaps: dict[str, float], handicapped: bool
) -> StandingsJson:
    counted = [(result, summary.provisional) for summary in summaries if (result := summary.for_standings)]
    rows = standings((result for result, _ in counted), handicaps if handicapped else {})
    return {
        "match": match,
        "standings": standings_to_json(rows),
        "without_handicap": without_handicap((row.player for row in rows), handicaps),
        "games": len(counted),
        "provisional_games": sum(provisional for _, provisional in counted),
        "handicaps": handicaps,
        "handicapped": handicapped,
    }


def keep_handicaps(log: Log, was: Mapping[Colour, str], now: Mapping[Colour, str]) -> None:
    """Once a game's names have changed. A name that is left in no game was a misspelling of the one in its place."""
    for colour, old in was.items():
        if now.get(colour, old) != old and not log.has_player(old):
            log.hand_on_handicaps(old, now[colour], keeping=True)


def names_used(summaries: Sequence[Summary], tournaments: Sequence[Tournament]) -> NamesUsedJson:
    """Each once, in the order and spelling of its first appearance."""
    played = [name for summary in summaries for name in summary.players.values()]
    return {
        "players": _distinct([*played, *(name for tournament in tournaments for name in tournament.names)]),
        "matches": _distinct(summary.match for summary in summaries if summary.match),
    }


def _distinct(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(player_key(name), name)
    return list(spellings.values())
