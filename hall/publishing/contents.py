"""The files that stand in for the API's replies, in the same shapes."""

import hashlib
from collections.abc import Callable, Mapping, Sequence

from pydantic_core import to_json

from winkeye.hall.players.figures import ShotTaken
from winkeye.hall.players.records import record_of
from winkeye.hall.storage.archive import Archive
from winkeye.hall.storage.export import draw_csv, standings_csv
from winkeye.hall.storage.games import StoredGame, Summary, summary_to_json
from winkeye.hall.tables.history import history_of
from winkeye.hall.tables.presence import Presence
from winkeye.hall.tables.table_json import Showing, table_to_json
from winkeye.hall.tournaments.listings import Listing, listing
from winkeye.hall.tournaments.programme import Billing
from winkeye.hall.tournaments.standings import names_used
from winkeye.rules.equipment import TOURNAMENT_MAT
from winkeye.rules.formats.record_json import record_to_json
from winkeye.rules.formats.shapes import Json
from winkeye.rules.formats.tournament_json import tournament_heading_to_json, tournament_to_json
from winkeye.rules.match import player_key

Files = dict[str, bytes]


def game_files(archive: Archive, stored: StoredGame, damaged: Summary | None) -> Files:
    """Only the server repairs a game, so of a `damaged` one nothing but its summary is vouched for."""
    history = history_of(archive.log, stored, positions=True)
    if damaged:
        words = "This game is damaged. Its replay is published once it has been opened in winkeye, which repairs it."
        history |= {"game": summary_to_json(damaged), "steps": [], "damage": words}
    return {
        f"api/games/{stored.id}.json": to_json(record_to_json(stored.game.record)),
        f"api/games/{stored.id}/history.json": to_json(history),
    }


def table_state(stored: StoredGame, billing: Billing, pictured: Sequence[int], presence: Presence | None) -> Json:
    """With nothing of the camera but whether it sees the mat. Unless the server is present, the clock stands still."""
    presence = presence if presence and presence.game_id == stored.id else None
    zero_s, sees_mat = (presence.zero_s, presence.sees_mat) if presence else (0.0, False)
    state = table_to_json(
        Showing(stored, stored.revision, zero_s, None, None, TOURNAMENT_MAT, billing, sees_mat, pictured or None)
    )
    state["clock"]["running"] &= presence is not None
    return dict(state)


def table_files(states: Mapping[int, Json], watched_at_s: float | None) -> Files:
    stamped = {number: state | {"watched_at_s": watched_at_s} for number, state in states.items()}
    return {
        **{f"api/tables/{number}.json": to_json(state) for number, state in stamped.items()},
        "api/tables.json": to_json(list(stamped.values())),
    }


def list_files(archive: Archive, summaries: Sequence[Summary]) -> Files:
    """Each is whole, and the page cuts it into pages."""
    files = Files()
    for match, each in _listings(archive, summaries).items():
        games = list(map(summary_to_json, each.games))
        page = {"games": games, "total": len(games), "limit": len(games), "offset": 0}
        files[f"api/matches/{_file_name(match)}/games.json"] = to_json(page)
    return files


def result_files(
    archive: Archive, summaries: Sequence[Summary], shots_of: Callable[[Summary], Sequence[ShotTaken]]
) -> Files:
    """What leads a page to a file comes after that file."""
    files, tournaments = Files(), archive.tournaments.all()
    plans = [progress.tournament for progress in tournaments]
    names = names_used(summaries, plans)
    for name in names["players"]:
        files[f"api/players/{_file_name(name)}.json"] = to_json(record_of(name, summaries, plans, shots_of))
    for match, listed in _listings(archive, summaries).items():
        folder = f"api/matches/{_file_name(match)}"
        files[f"{folder}/results.csv"] = listed.csv()
        files[f"{folder}/results.xlsx"] = workbook = listed.workbook()
        if listed.tournament:
            files[f"api/tournaments/{listed.tournament.tournament.id}/results.xlsx"] = workbook
        for name, handicapped in (("standings", False), ("standings-handicapped", True)):
            files[f"{folder}/{name}.json"] = to_json(listed.standings(handicapped))
    for progress in tournaments:
        folder = f"api/tournaments/{progress.tournament.id}"
        files[f"{folder}.json"] = to_json(tournament_to_json(progress))
        files |= {f"{folder}/standings.csv": standings_csv(progress), f"{folder}/draw.csv": draw_csv(progress)}
    players = {name for each in summaries for name in each.players.values()}.union(*(plan.names for plan in plans))
    matches = {each.match for each in summaries if each.match} | {plan.name for plan in plans}
    spellings = {"players": sorted(players), "matches": sorted(matches)}
    index = {kind: [(name, _file_name(name)) for name in each] for kind, each in spellings.items()}
    return files | {
        "api/file-names.json": to_json(index),
        "api/names.json": to_json(names),
        "api/tournaments.json": to_json(list(map(tournament_heading_to_json, tournaments))),
    }


def _listings(archive: Archive, summaries: Sequence[Summary]) -> dict[str | None, Listing]:
    names = [*(progress.tournament.name for progress in archive.tournaments.all()), *(each.match for each in summaries)]
    spellings: dict[str, str] = {}
    for name in filter(None, names):
        spellings.setdefault(player_key(name), name)
    games: dict[str | None, list[Summary]] = {None: list(summaries), **{name: [] for name in spellings.values()}}
    for summary in summaries:
        if summary.match:
            games[spellings[player_key(summary.match)]].append(summary)
    return {match: listing(archive.log, archive.tournaments, match, games.__getitem__) for match in games}


def _file_name(name: str | None) -> str:
    """A name may be too long for a file's, or hold what no file's can."""
    return "all" if name is None else hashlib.sha256(player_key(name).encode(errors="replace")).hexdigest()[:16]
