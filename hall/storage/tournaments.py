"""Tournaments in the database. Only the plan is stored, and results always come from the games."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from winkeye.hall.storage.database import Database
from winkeye.hall.storage.games import Summary, read_summary
from winkeye.hall.storage.log import RESULTS, Log
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.match import player_key
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.progress import FixtureGame, Progress
from winkeye.rules.tournaments.tournament import Fixture, Tournament

_PLAN = TypeAdapter(Tournament)

# A fixture's game is the last that was begun for it.
_GAMES = """
SELECT fixture, game, summary, game = (SELECT max(id) FROM games WHERE table_number = own.table_number)
FROM (SELECT fixture, max(game) AS game FROM fixture_games GROUP BY fixture)
JOIN summaries USING (game) JOIN games AS own ON own.id = game
"""


class Tournaments:
    """Methods that change anything are for use inside a transaction."""

    def __init__(self, database: Database, log: Log) -> None:
        self._database, self._log, self._run, self._read = database, log, database.run, database.read
        self._kept: tuple[int, list[Progress]] = (-1, [])
        self.notices: list[str] = []

    def all(self) -> list[Progress]:
        """Newest first."""
        if self._database.is_writing:
            return self._loaded()
        changes, (kept_at, kept) = self._log.changes[RESULTS], self._kept
        if kept_at != changes:
            self._kept = changes, (kept := self._loaded())
        return kept

    def one(self, tournament_id: int) -> Progress:
        for progress in self.all():
            if progress.tournament.id == tournament_id:
                return progress
        raise WinkeyeError("not_found", f"There is no tournament {tournament_id}. /api/tournaments lists them.")

    def find(self, fixture_id: int | None) -> tuple[Progress, Fixture] | None:
        everything = self.all() if fixture_id else ()
        return next(((p, each) for p in everything for each in p.tournament.fixtures if each.id == fixture_id), None)

    def fixture(self, fixture_id: int) -> tuple[Progress, Fixture]:
        if found := self.find(fixture_id):
            return found
        raise WinkeyeError("not_found", f"There is no fixture {fixture_id}. The draw may have changed, so look again.")

    def add(self, tournament: Tournament, key: str | None) -> int:
        """`key` is that of the write which made it."""
        [(tournament_id,)] = self._run("INSERT INTO tournaments VALUES (NULL, '', ?) RETURNING id", key)
        self.save(replace(tournament, id=tournament_id))
        return int(tournament_id)

    def made_by(self, key: str | None) -> int:
        return int(self._read("SELECT id FROM tournaments WHERE key = ?", key)[0][0])

    def save(self, tournament: Tournament) -> None:
        """New fixtures are given their ids."""
        numbering = "INSERT INTO fixtures VALUES (NULL, ?) RETURNING id"
        tournament = tournament.with_fixtures(
            replace(each, id=each.id or self._run(numbering, tournament.id)[0][0]) for each in tournament.fixtures
        )
        self._run("UPDATE tournaments SET plan = ? WHERE id = ?", _PLAN.dump_json(tournament).decode(), tournament.id)
        self._log.changing(RESULTS)

    def link(self, game_id: int, fixture_id: int) -> None:
        self._run("INSERT INTO fixture_games VALUES (?, ?)", game_id, fixture_id)
        self._log.changing(RESULTS)

    def fixture_of(self, game_id: int) -> int | None:
        """The fixture that a game was begun for, though another game may have taken its place."""
        return next((each for (each,) in self._read("SELECT fixture FROM fixture_games WHERE game = ?", game_id)), None)

    def _loaded(self) -> list[Progress]:
        plans, notices = [], []
        for number, text in self._read("SELECT id, plan FROM tournaments ORDER BY id DESC"):
            try:
                plans.append(_PLAN.validate_json(text))
            except ValidationError:
                notices.append(f"The draw of tournament {number} is damaged. Its games are safe. Restore a backup.")
        self.notices = notices
        summaries = {}
        for fixture_id, game_id, text, is_present in self._read(_GAMES) if plans else ():
            summary = read_summary(text) or self._log.summary_from_rows(game_id)
            # A game that was voided, or left unfinished for another, leaves its fixture to be played.
            if not summary.void and (summary.over or is_present):
                summaries[fixture_id] = summary
        plans = [plan.with_fixtures(_as_played(each, summaries) for each in plan.fixtures) for plan in plans]
        games = {
            fixture_id: FixtureGame(game.id, game.table, game.over, game.result, game.provisional)
            for fixture_id, game in summaries.items()
        }
        fixtures = {fixture.id: fixture for plan in plans for fixture in plan.fixtures}
        return [
            Progress(plan, games, self._handicaps(plan), tuple(fixtures[n] for n in plan.carried if n in fixtures))
            for plan in plans
        ]

    def _handicaps(self, tournament: Tournament) -> dict[str, float]:
        given = {player_key(name): handicap for name, handicap in self._log.handicaps(tournament.name).items()}
        return {name: given[player_key(name)] for name in tournament.names if player_key(name) in given}


def _as_played(fixture: Fixture, summaries: Mapping[int, Summary]) -> Fixture:
    """The sides may have sat down at each other's colours."""
    game = summaries.get(fixture.id)
    had_blue = player_key(game.players.get(Side.BLUE_RED.colours[0], "")) if game and not fixture.forfeit else ""
    return fixture.with_colours_changed if had_blue in map(player_key, fixture.green_yellow) else fixture
