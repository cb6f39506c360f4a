"""Tournaments in the database. Only their facts are stored, and results always come from the games."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from winkeye.hall.storage.corrections import Corrections
from winkeye.hall.storage.database import Database
from winkeye.hall.storage.games import Summary, read_summary
from winkeye.hall.storage.log import RESULTS, Log
from winkeye.hall.storage.plans import plan_text, read_plan
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.match import player_key
from winkeye.rules.tournaments.progress import FixtureGame, Progress
from winkeye.rules.tournaments.tournament import Fixture, Tournament

# Events and headings are only ever added, so the newest of each marks how far the games have been read.
_NEWEST_ROWS = "SELECT (SELECT coalesce(max(rowid), 0) FROM events), (SELECT coalesce(max(id), 0) FROM headings)"
# A table's new game also ends the one before it. Table 0 has the games that no table played.
_CHANGED_GAMES = """
WITH renamed AS (SELECT game FROM headings WHERE id > ?2), changed AS (
    SELECT game FROM events WHERE rowid > ?1 UNION ALL SELECT game FROM renamed UNION ALL
    SELECT (SELECT max(id) FROM games WHERE table_number = own.table_number AND id < own.id)
    FROM renamed JOIN games AS own ON own.id = game
)
SELECT tournament, fixture, game, summary,
    own.table_number > 0 AND game = (SELECT max(id) FROM games WHERE table_number = own.table_number)
FROM fixture_games LEFT JOIN summaries USING (game)
JOIN fixtures ON fixtures.id = fixture JOIN games AS own ON own.id = game
WHERE game IN changed
"""


@dataclass(frozen=True)
class _Begun:
    """A game that was begun for a fixture."""

    fixture: int
    summary: Summary
    is_present: bool

    @property
    def stands(self) -> bool:
        """A game that was voided, or left unfinished for another, leaves its fixture to be played."""
        return not self.summary.void and (self.summary.over or self.is_present)


@dataclass(frozen=True)
class _Loaded:
    """What has been read so far. The mappings are by the tournament's id."""

    newest_rows: tuple[int, int] = 0, 0
    saves: int | None = None
    handicap_rows: Mapping[str, str] = field(default_factory=dict)
    plans: Mapping[int, Tournament | None] = field(default_factory=dict)
    games: Mapping[int, Mapping[int, _Begun]] = field(default_factory=dict)
    progress: Mapping[int, Progress] = field(default_factory=dict)


class Tournaments:
    """Methods that change anything are for use inside a transaction. Only what has changed is worked out again."""

    def __init__(self, database: Database, log: Log) -> None:
        self._database, self._log, self._run, self._read = database, log, database.run, database.read
        self.corrections = Corrections(database)
        self._kept = -1, _Loaded()
        self._saved: list[int] = []

    @property
    def notices(self) -> list[str]:
        damaged = (number for number, plan in self._kept[1].plans.items() if plan is None)
        return [f"The draw of tournament {n} is damaged. Its games are safe. Restore a backup." for n in damaged]

    def all(self) -> list[Progress]:
        """Newest first."""
        return list(self._loaded().progress.values())[::-1]

    def one(self, tournament_id: int) -> Progress:
        if progress := self._loaded().progress.get(tournament_id):
            return progress
        raise WinkeyeError("not_found", f"There is no tournament {tournament_id}. /api/tournaments lists them.")

    def named(self, name: str | None) -> Progress | None:
        everything = self.all() if name else ()
        return next((each for each in everything if player_key(each.tournament.name) == player_key(name or "")), None)

    def find(self, fixture_id: int | None) -> tuple[Progress, Fixture] | None:
        everything = self.all() if fixture_id else ()
        return next(((each, each.by_id[fixture_id]) for each in everything if fixture_id in each.by_id), None)

    def fixture(self, fixture_id: int) -> tuple[Progress, Fixture]:
        if found := self.find(fixture_id):
            return found
        raise WinkeyeError("not_found", f"There is no fixture {fixture_id}. The draw may have changed, so look again.")

    def games(self, progress: Progress) -> list[Summary]:
        """Newest first: every game that was begun for one of its fixtures, or for one that it carries."""
        carried = {fixture.id for fixture in progress.carried}
        # A shot changes its game's summary without changing the results.
        games = self._updated(self._loaded()).games
        own = games.get(progress.tournament.id, {}).values()
        kept = (each for begun in games.values() if carried for each in begun.values() if each.fixture in carried)
        return sorted((each.summary for each in (*own, *kept)), key=lambda summary: -summary.id)

    def games_standing_for(self, progress: Progress, fixture: Fixture) -> list[int]:
        """More than one only in a transaction that is about to be refused."""
        begun = self._loaded().games.get(progress.tournament.id, {})
        return [game for game, each in begun.items() if each.fixture == fixture.id and each.stands]

    def add(self, tournament: Tournament, key: str | None) -> int:
        """`key` is that of the write which made it."""
        [(tournament_id,)] = self._run("INSERT INTO tournaments VALUES (NULL, '', ?) RETURNING id", key)
        self.save(replace(tournament, id=tournament_id))
        return int(tournament_id)

    def made_by(self, key: str | None) -> int:
        return int(self._read("SELECT id FROM tournaments WHERE key = ?", key)[0][0])

    def save(self, tournament: Tournament) -> None:
        """New fixtures are given their ids. It is read back only once the transaction has ended."""
        numbering = "INSERT INTO fixtures VALUES (NULL, ?) RETURNING id"
        tournament = tournament.with_fixtures(
            each if each.id else replace(each, id=self._run(numbering, tournament.id)[0][0])
            for each in tournament.fixtures
        )
        self._run("UPDATE tournaments SET plan = ? WHERE id = ?", plan_text(tournament), tournament.id)
        self._database.once_saved(lambda: self._saved.append(tournament.id))
        self._log.changing(RESULTS)

    def link(self, game_id: int, fixture_id: int) -> None:
        """In the same transaction as the game is given the fixture's names."""
        self._run("REPLACE INTO fixture_games VALUES (?, ?)", game_id, fixture_id)
        self._log.changing(RESULTS)

    def fixture_of(self, game_id: int) -> int | None:
        """The fixture that a game was begun for, though another game may have taken its place."""
        return next((each for (each,) in self._read("SELECT fixture FROM fixture_games WHERE game = ?", game_id)), None)

    def _loaded(self) -> _Loaded:
        changes, (kept_at, kept) = self._log.changes[RESULTS], self._kept
        if self._database.is_writing:
            return self._updated(kept)
        if kept_at != changes:
            self._kept = changes, (kept := self._updated(kept))
        return kept

    def _updated(self, was: _Loaded) -> _Loaded:
        """The marks are taken first, so what is written meanwhile is read again next time."""
        saves, [newest_rows] = len(self._saved), self._read(_NEWEST_ROWS)
        everything = "SELECT id FROM tournaments"
        saved = {n for (n,) in self._read(everything)} if was.saves is None else set(self._saved[was.saves : saves])
        query = "SELECT plan FROM tournaments WHERE id = ?"
        read = {n: self._plan(text) for n in saved for (text,) in self._read(query, n)}
        plans = dict(sorted({**was.plans, **read}.items()))
        changed = {*read, *(plan.previous for plan in read.values() if plan)}

        games = dict(was.games)
        fresh: dict[int, dict[int, _Begun]] = {}
        for number, fixture_id, game_id, text, is_present in self._read(_CHANGED_GAMES, *was.newest_rows):
            if number not in fresh:
                games[number] = fresh[number] = dict(games.get(number, {}))
            if text is None:  # It was left with nothing in it.
                fresh[number].pop(game_id, None)
            else:
                summary = read_summary(text) or self._log.summary_from_rows(game_id)
                fresh[number][game_id] = _Begun(fixture_id, summary, bool(is_present))
        changed.update(fresh)

        handicap_rows = dict(self._read("SELECT match_key, handicaps FROM handicaps"))
        rehandicapped = {key for key, _ in handicap_rows.items() ^ was.handicap_rows.items()}
        progress: dict[int, Progress] = {}
        for number, plan in plans.items():
            if plan and (changed & {number, plan.previous} or rehandicapped & {"", player_key(plan.name)}):
                stages = (each for each in plans.values() if each and each.previous == number and not each.closed)
                previous = progress.get(plan.previous or 0)
                progress[number] = self._progress(plan, games.get(number, {}).values(), previous, tuple(stages))
                changed.add(number)
            elif plan:
                progress[number] = was.progress[number]
        return _Loaded(newest_rows, saves, handicap_rows, plans, games, progress)

    def _plan(self, text: str) -> Tournament | None:
        """Version 1 says which stage came before only by the fixtures that it carries."""
        plan = read_plan(text)
        if plan and plan.carried and plan.previous is None:
            owners = self._read("SELECT tournament FROM fixtures WHERE id = ?", max(plan.carried))
            return replace(plan, previous=owners[0][0] if owners else None)
        return plan

    def _progress(
        self, plan: Tournament, begun: Iterable[_Begun], previous: Progress | None, stages: tuple[Tournament, ...]
    ) -> Progress:
        ranked = sorted(begun, key=lambda each: (each.summary.result is not None, each.summary.id))
        games = {each.fixture: _fixture_game(each.summary) for each in ranked if each.stands}
        given = {player_key(name): handicap for name, handicap in self._log.handicaps(plan.name).items()}
        handicaps = {name: given[player_key(name)] for name in plan.names if player_key(name) in given}
        carried: tuple[Fixture, ...] = ()
        if previous:
            earlier = {each.id: each for each in (*previous.carried, *previous.fixtures)}
            carried = tuple(previous.for_next_stage(earlier[n]) for n in plan.carried if n in earlier)
            games |= {n: previous.games[n] for n in plan.carried if n in previous.games}
        return Progress(plan, games, handicaps, carried, stages)


def _fixture_game(game: Summary) -> FixtureGame:
    return FixtureGame(game.id, game.table, game.over, game.result, game.provisional, game.players)
