"""Standings and names, from the stored summaries."""

from collections.abc import Iterable, Sequence

from typing_extensions import TypedDict

from winkeye.recorder.storage.games import Summary
from winkeye.rules.formats.match_json import StandingJson, standings_to_json
from winkeye.rules.match import player_key, standings


class StandingsJson(TypedDict):
    match: str | None
    standings: list[StandingJson]
    games: int
    provisional_games: int
    handicaps: dict[str, float]
    handicapped: bool


class NamesUsedJson(TypedDict):
    players: list[str]
    matches: list[str]


def standings_of(
    summaries: Sequence[Summary], match: str | None, handicaps: dict[str, float], handicapped: bool
) -> StandingsJson:
    counted = [(result, summary.provisional) for summary in summaries if (result := summary.for_standings)]
    return {
        "match": match,
        "standings": standings_to_json(standings((result for result, _ in counted), handicaps if handicapped else {})),
        "games": len(counted),
        "provisional_games": sum(provisional for _, provisional in counted),
        "handicaps": handicaps,
        "handicapped": handicapped,
    }


def names_used(summaries: Sequence[Summary]) -> NamesUsedJson:
    """Each once, in the order and spelling of its first appearance."""
    return {
        "players": _distinct(name for summary in summaries for name in summary.players.values()),
        "matches": _distinct(summary.match for summary in summaries if summary.match),
    }


def _distinct(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(player_key(name), name)
    return list(spellings.values())
