"""What the tournaments ask of a table: which fixture is next, and that each has one result."""

from dataclasses import dataclass, replace

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.readings.results import result_of
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.tournament_json import FixtureJson, fixture_to_json
from winkeye.rules.match import player_key
from winkeye.rules.play.game import Game
from winkeye.rules.play.record import Record
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.changes import check_waiting
from winkeye.rules.tournaments.progress import Progress
from winkeye.rules.tournaments.tournament import Fixture, team_text
from winkeye.rules.words.match_line import match_line


@dataclass(frozen=True)
class Billing:
    """What a table shows of the tournaments."""

    fixture: FixtureJson | None = None
    next_fixture: FixtureJson | None = None
    match_line: str | None = None


class Programme:
    """Methods that return a `StoredGame` are for use inside a transaction."""

    def __init__(self, log: Log, tournaments: Tournaments) -> None:
        self._log, self._tournaments = log, tournaments

    def billing(self, stored: StoredGame) -> Billing:
        present, coming = self.standing_for(stored), self._next_at(stored.table)
        return Billing(
            present and fixture_to_json(*present), coming and fixture_to_json(*coming), present and match_line(*present)
        )

    def standing_for(self, stored: StoredGame) -> tuple[Progress, Fixture] | None:
        """The fixture that this is the game of."""
        found = self._tournaments.find(self._tournaments.fixture_of(stored.id))
        game = found and found[0].games.get(found[1].id)
        return found if game and game.id == stored.id else None

    def begin(self, present: StoredGame, fixture_id: int, first: Colour | None) -> StoredGame:
        """The game at this table for a fixture. Asking twice gives the same game."""
        progress, fixture = self._tournaments.fixture(fixture_id)
        if (own := self.standing_for(present)) and not present.game.state.is_over:
            if own[1].id == fixture_id:
                return present
            if has_begun(present.game):
                message = f"Table {present.table} is in the middle of another fixture. Give its result, or void it."
                raise WinkeyeError("fixture_taken", message)
        check_waiting(progress, fixture)
        return self._linked(self._log.begin(present.table, _heading(progress, fixture, first), listed=True), fixture)

    def following(self, last: StoredGame) -> StoredGame:
        """The game that a camera goes on to. Shots that came to no result were a warm-up, so the players stay."""
        heading, own = last.game.heading, self.standing_for(last)
        if not last.game.state.is_over and not heading.void:
            stored = self._log.begin(last.table, replace(heading, first=None), listed=own is not None)
            return self._linked(stored, own[1]) if own else self.taking_up(stored)
        was_a_fixture = self._tournaments.fixture_of(last.id) is not None
        blank = Record(heading.mode, match=None if was_a_fixture else heading.match, limit_s=heading.limit_s)
        return self.taking_up(self._log.begin(last.table, blank, listed=False))

    def taking_up(self, stored: StoredGame) -> StoredGame:
        """A game with no names and no shots becomes the table's next fixture, if it has one."""
        game = stored.game
        if game.heading.players or game.heading.void or game.state.last_shot or game.state.is_over:
            return stored
        if self._tournaments.fixture_of(stored.id) or (coming := self._next_at(stored.table)) is None:
            return stored
        return self._linked(self._log.rename(stored, _heading(*coming, game.heading.first)), coming[1])

    def check(self, was: StoredGame, now: StoredGame) -> None:
        """Refuses a change that would give a fixture other players, or a second result."""
        before, after = was.game.heading, now.game.heading
        would_count = result_of(now.game) is not None or (before.void and not after.void)
        fixture_id = self._tournaments.fixture_of(now.id) if would_count or before.players != after.players else None
        if fixture_id is None:
            return
        found = self.standing_for(now)
        if would_count and (found is None or found[1].forfeit):
            raise WinkeyeError(
                "fixture_taken",
                "This game can't count: its fixture has since been begun again, forfeited or taken out of the "
                "draw. Find the fixture on the tournament's page.",
            )
        if found := self._tournaments.find(fixture_id):
            fixture, players = found[1], after.players
            sides = {frozenset(player_key(players.get(colour, "")) for colour in side.colours) for side in Side}
            if sides != {frozenset(map(player_key, fixture.team(side))) for side in Side}:
                raise WinkeyeError(
                    "bad_game",
                    f"This is the fixture {team_text(fixture.blue_red)} v {team_text(fixture.green_yellow)}, so they "
                    "can only change colours. Correct a spelling with “Correct a name” on the tournament's page.",
                )

    def _next_at(self, table: int) -> tuple[Progress, Fixture] | None:
        everything = self._tournaments.all()
        return next(
            ((progress, each) for progress in everything for each in progress.to_come if each.table == table), None
        )

    def _linked(self, stored: StoredGame, fixture: Fixture) -> StoredGame:
        self._tournaments.link(stored.id, fixture.id)
        return stored


def has_begun(game: Game) -> bool:
    return game.state.is_over or game.state.clock.has_started or game.state.last_shot is not None


def _heading(progress: Progress, fixture: Fixture, first: Colour | None) -> Record:
    tournament = progress.tournament
    return Record(fixture.mode, first, players=fixture.players, match=tournament.name, limit_s=tournament.limit_s)
