"""Standings and names, from the stored summaries."""

from collections.abc import Iterable, Sequence

from typing_extensions import TypedDict

from winkeye.hall.storage.games import Summary
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.rules.formats.match_json import StandingJson, standings_to_json
from winkeye.rules.match import player_key, standings, without_handicap
from winkeye.rules.play.record import Record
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


def keep_handicaps(log: Log, tournaments: Tournaments, was: Record, now: Record) -> None:
    """Once a game's names have changed. A name that is left in no game was a misspelling of the one in its place.

    A tournament's handicaps are its entrants', so they are left alone.
    """
    for colour, old in was.players.items():
        if (new := now.players.get(colour, old)) != old and not log.has_player(old):
            for match in (None,) if tournaments.named(now.match) else (None, now.match):
                handicaps = log.handicaps(match)
                theirs = [handicap for name, handicap in handicaps.items() if player_key(name) == player_key(old)]
                if theirs and without_handicap([new], handicaps):
                    log.put_handicaps(match, handicaps | {new: theirs[-1]})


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
