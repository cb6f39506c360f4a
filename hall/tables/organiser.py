"""The organiser's changes: to tournaments, and to a player's name everywhere."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from itertools import count

from winkeye.hall.players.records import PlayerJson, ShotBook, record_of
from winkeye.hall.tables.display import Snapshot
from winkeye.hall.tables.hall import Hall
from winkeye.hall.tables.holding import holding_tables, writing
from winkeye.hall.tables.intents import Intent
from winkeye.hall.tables.table import Table
from winkeye.hall.tournaments.programme import has_begun
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.match import player_key
from winkeye.rules.play.record import Record
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.changes import entrant_with, renamed
from winkeye.rules.tournaments.progress import Progress
from winkeye.rules.tournaments.tournament import Tournament

# Room for a number after a name that has been used.
LONGEST_TITLE = 190


class Organiser:
    def __init__(self, hall: Hall) -> None:
        self._hall, self._log, self._tournaments = hall, hall.log, hall.tournaments
        self._book = ShotBook()

    def create(
        self, tournament: Tournament, handicaps: Mapping[str, float], intent: Intent, again: bool = False
    ) -> Progress:
        """Tables are added to the hall as the draw needs them. A second next stage is drawn only with `again`."""
        self._hall.add_tables(max(fixture.table for fixture in tournament.fixtures))
        with writing(self._hall, intent) as is_new:
            if is_new:
                if (
                    not again
                    and tournament.previous
                    and (drawn := self._tournaments.one(tournament.previous).next_stages)
                ):
                    message = f"{drawn[-1].name} is drawn already. Close it, or ask for a second next stage."
                    raise WinkeyeError("stage_drawn", message)
                tournament = replace(tournament, name=self._unused(tournament.name))
                self._log.put_handicaps(tournament.name, handicaps)
            made = self._tournaments.add(tournament, intent.key) if is_new else self._tournaments.made_by(intent.key)
        return self._tournaments.one(made)

    def change(
        self,
        tournament_id: int,
        change: Callable[[Progress], Tournament],
        intent: Intent,
        handicaps: Mapping[str, float] | None = None,
    ) -> Progress:
        """A fixture that a table has taken up but not begun may still be changed, and that table then lets it go."""
        with writing(self._hall, intent) as is_new:
            if is_new:
                progress = self._tournaments.one(tournament_id)
                idle = {table.stored.id for table in self._hall.tables.values() if not has_begun(table.stored.game)}
                begun = replace(progress, games={n: game for n, game in progress.games.items() if game.id not in idle})
                after = change(begun)
                self._tournaments.save(after)
                if handicaps:
                    self._log.put_handicaps(after.name, self._log.handicaps(after.name) | dict(handicaps))
                self._let_go(progress, replace(begun, tournament=after), idle)
        progress = self._tournaments.one(tournament_id)
        self._hall.add_tables(max((fixture.table for fixture in progress.tournament.fixtures), default=1))
        return progress

    def begin(self, table: Table, fixture_id: int, first: Colour | None, intent: Intent) -> Snapshot:
        """A table that has only taken the fixture up gives way."""
        with holding_tables(self._hall):
            progress, _ = self._tournaments.fixture(fixture_id)
            game = progress.games.get(fixture_id)
            other = self._hall.all_tables[game.table] if game else table
            gives_way = game and other is not table and other.stored.id == game.id and not has_begun(other.stored.game)
            is_busy = has_begun(table.stored.game) and not table.stored.game.state.is_over
            if gives_way and not is_busy and table.is_wanted(intent):
                other.begin(Record())
            return table.begin_fixture(fixture_id, first, intent)

    def record(self, name: str) -> PlayerJson:
        plans = [progress.tournament for progress in self._tournaments.all()]
        if record := record_of(name, self._hall.summaries(), plans, partial(self._book.shots, load=self._hall.game)):
            return record
        raise _no_such_player(name)

    def rename_player(self, old: str, new: str, merge: bool, intent: Intent) -> None:
        """In every game, tournament and list of handicaps, or in none."""
        keys = player_key(old), player_key(new)
        self._hall.summaries()  # Any that is damaged is repaired now, since that needs a transaction of its own.
        with writing(self._hall, intent) as is_new:
            if not is_new:
                return
            games, plans = self._log.summaries(), [each.tournament for each in self._tournaments.all()]
            known = {player_key(name) for game in games for name in game.players.values()}
            known.update(player_key(name) for plan in plans for name in plan.names)
            if keys[0] not in known:
                raise _no_such_player(old)
            if keys[1] in known - {keys[0]} and not merge:
                raise WinkeyeError("name_in_use", f"There is a {new} already. Merge them if they are one person.")
            for plan in plans:
                if entrant_with(plan, old) or entrant_with(plan, new):
                    self._tournaments.save(renamed(plan, old, new))
            for game in games:
                players = {colour: new if player_key(name) in keys else name for colour, name in game.players.items()}
                if all(new in map(players.get, side.colours) for side in Side):
                    message = f"{old} played against {new} in game {game.id}, so they are two people. Check that game."
                    raise WinkeyeError("bad_game", message)
                if players != game.players:
                    stored, _ = self._log.what_is_left(game.id)
                    self._log.rename(stored, replace(stored.game.heading, players=players))
            self._log.hand_on_handicaps(old, new)

    def _unused(self, name: str) -> str:
        """Games and handicaps are filed under the name, so a weekly event gets a number."""
        used = {player_key(progress.tournament.name) for progress in self._tournaments.all()}
        names = (name if number == 1 else f"{name[:LONGEST_TITLE]} ({number})" for number in count(1))
        return next(each for each in names if player_key(each) not in used and not self._log.count(each))

    def _let_go(self, was: Progress, now: Progress, idle: Collection[int]) -> None:
        """Of each fixture that an `idle` game has taken up, unless it is still the same and still to be played."""
        for number, game in was.games.items():
            if game.id in idle:
                before, after = was.by_id[number], now.by_id.get(number)
                is_same = after and (after.round, after.table, set(after.names)) == (
                    before.round,
                    before.table,
                    set(before.names),
                )
                if now.tournament.closed or not (after and is_same and now.is_waiting(after)):
                    self._log.begin(game.table, Record(), listed=False)


def _no_such_player(name: str) -> WinkeyeError:
    return WinkeyeError("not_found", f"There is no player called {name}. /api/names lists them.")
