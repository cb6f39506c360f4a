"""Standings and names, from the stored summaries."""

from collections.abc import Iterable, Sequence

from winkeye.recorder.storage.games import Summary
from winkeye.rules.formats.match_json import standings_to_json
from winkeye.rules.formats.position_json import Json
from winkeye.rules.match import Handicaps, player_key, standings


def standings_of(summaries: Sequence[Summary], handicaps: Handicaps) -> Json:
    counted = [(result, summary.provisional) for summary in summaries if (result := summary.for_standings)]
    return {
        "standings": standings_to_json(standings((result for result, _ in counted), handicaps)),
        "games": len(counted),
        "provisional_games": sum(provisional for _, provisional in counted),
    }


def names_used(summaries: Sequence[Summary]) -> Json:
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
