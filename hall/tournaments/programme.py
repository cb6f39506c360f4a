"""What the tournaments ask of a table: which fixture is next, and that each has one result."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from winkeye.hall.storage.games import StoredGame, SummaryJson, summary_to_json
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.hall.tournaments.link_limits import LinkLimits
from winkeye.hall.tournaments.standings import keep_handicaps
from winkeye.readings.results import result_of
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.tournament_json import FixtureJson, StageJson, fixture_to_json, stage_to_json
from winkeye.rules.match import player_key
from winkeye.rules.play.game import Game
from winkeye.rules.play.record import Record
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.changes import check_waiting
from winkeye.rules.tournaments.progress import FixtureStatus, Progress
from winkeye.rules.tournaments.tournament import Fixture, Format, team_text
from winkeye.rules.words.match_line import match_line


@dataclass(frozen=True)
class Billing:
    """What a table shows of the tournaments."""

    fixture: FixtureJson | None = None
    next_fixture: FixtureJson | None = None
    match_line: str | None = None
    next_waits: str | None = None
    """Why the next fixture can't begin yet."""
    next_stage: StageJson | None = None
    """What has been drawn from the present fixture's tournament."""
    last_game: SummaryJson | None = None
    """The table's game before this one, if it has a result."""
    match: tuple[Progress, Fixture] | None = None
    """The present fixture, if it is one of a match."""


class Programme:
    """Methods that return a `StoredGame`, or check one, are for use inside a transaction."""

    def __init__(self, log: Log, tournaments: Tournaments) -> None:
        self._log, self._tournaments = log, tournaments
        self.link_limits = LinkLimits(log, tournaments)

    def billing(self, stored: StoredGame) -> Billing:
        present, coming = self.standing_for(stored), self._next_at(stored.table)
        stages = present[0].next_stages if present else ()
        return Billing(
            present and fixture_to_json(*present),
            coming and fixture_to_json(*coming),
            present and match_line(*present),
            coming and (self._playing_elsewhere(coming[1], stored.table) or _round_owed(*coming)),
            stage_to_json(stages[-1]) if stages else None,
            summary_to_json(last) if (last := self._log.summary_before(stored)) and last.result else None,
            present if present and present[0].tournament.format is Format.MATCH else None,
        )

    def standing_for(self, stored: StoredGame) -> tuple[Progress, Fixture] | None:
        """The fixture that this is the game of."""
        found = self._tournaments.find(self._tournaments.fixture_of(stored.id))
        game = found and found[0].games.get(found[1].id)
        return found if game and game.id == stored.id else None

    def begin(self, present: StoredGame, fixture_id: int, first: Colour | None, in_order: bool) -> StoredGame:
        """The game at this table for a fixture. Asking twice gives the same game.

        With `in_order`, its players must have begun their earlier rounds.
        """
        progress, fixture = self._tournaments.fixture(fixture_id)
        if own := self._in_play(present):
            if own.id == fixture_id:
                return present
            if has_begun(present.game):
                message = f"Table {present.table} is in the middle of {own.title}. Give its result, or give it back."
                raise WinkeyeError("fixture_taken", message)
        check_waiting(progress, fixture)
        if wait := self._playing_elsewhere(fixture, present.table) or (in_order and _round_owed(progress, fixture)):
            raise WinkeyeError("fixture_taken", f"{wait} This fixture can begin after that.")
        heading = fixture_heading(progress, fixture, first, _limit_chosen(present))
        return self._linked(self._log.begin(present.table, heading, listed=True), fixture)

    def following(self, last: StoredGame) -> StoredGame:
        """The game that a camera goes on to. Shots that came to no result were a warm-up, so the players stay."""
        heading, own = last.game.heading, self._in_play(last)
        was_a_fixture = self._tournaments.fixture_of(last.id) is not None
        if own or not (was_a_fixture or last.game.state.is_over or heading.void):
            stored = self._log.begin(last.table, replace(heading, first=None, notes={}), listed=own is not None)
            return self._linked(stored, own) if own else self.taking_up(stored)
        blank = (
            Record(heading.mode)
            if was_a_fixture
            else Record(heading.mode, match=heading.match, limit_s=heading.limit_s)
        )
        return self.taking_up(self._log.begin(last.table, blank, listed=False))

    def taking_up(self, stored: StoredGame) -> StoredGame:
        """A game with no names and no shots becomes the table's next fixture, if it has one whose players are free."""
        game = stored.game
        if game.heading.players or game.heading.void or game.state.last_shot or game.state.is_over:
            return stored
        if self._tournaments.fixture_of(stored.id) or (coming := self._next_at(stored.table)) is None:
            return stored
        if self._playing_elsewhere(coming[1], stored.table) or _round_owed(*coming):
            return stored
        heading = fixture_heading(*coming, game.heading.first, _limit_chosen(stored))
        return self._linked(self._log.rename(stored, heading), coming[1])

    def check(self, was: StoredGame, now: StoredGame, by_link: bool) -> None:
        """Refuses a change that the draw or the writer's link doesn't allow, and sees to what follows from one."""
        self._check_fixture(was, now)
        if by_link:
            self.link_limits.check_change(was, now)
        else:
            self.link_limits.note_scorers(was, now)
            keep_handicaps(self._log, self._tournaments, was.game.heading, now.game.heading)

    def _check_fixture(self, was: StoredGame, now: StoredGame) -> None:
        """A fixture never has other players, or a second result."""
        before, after = was.game.heading, now.game.heading
        would_count = result_of(now.game) is not None or (before.void and not after.void)
        fixture_id = self._tournaments.fixture_of(now.id) if would_count or before.players != after.players else None
        if fixture_id is None:
            return
        found = self._tournaments.find(fixture_id)
        if would_count and (not found or found[1].forfeit or self._tournaments.games_standing_for(*found) != [now.id]):
            raise WinkeyeError(
                "fixture_taken",
                "This game can't count: its fixture has since been begun again, forfeited or taken out of the "
                "draw. Find the fixture on the tournament's page.",
            )
        if found and set(sides_of(before.players)) != set(sides_of(after.players)):
            raise WinkeyeError(
                "bad_game",
                f"This is the fixture {found[1].title}, so they can only change colours. "
                "Correct a spelling with “Correct a name” on the tournament's page.",
            )

    def _in_play(self, stored: StoredGame) -> Fixture | None:
        own = self.standing_for(stored)
        return own[1] if own and own[0].status(own[1]) is FixtureStatus.PLAYING else None

    def _next_at(self, table: int) -> tuple[Progress, Fixture] | None:
        return next(((each, each.next_at[table]) for each in self._tournaments.all() if table in each.next_at), None)

    def _playing_elsewhere(self, fixture: Fixture, table: int) -> str | None:
        wanted = set(map(player_key, fixture.names))
        for progress in self._tournaments.all():
            for other in () if progress.tournament.closed else progress.in_play:
                busy = tuple(name for name in other.names if player_key(name) in wanted)
                if busy and progress.table(other) != table:
                    return f"{team_text(busy)} must first finish at table {progress.table(other)}."
        return None

    def _linked(self, stored: StoredGame, fixture: Fixture) -> StoredGame:
        self._tournaments.link(stored.id, fixture.id)
        return stored


def has_begun(game: Game) -> bool:
    return game.state.is_over or game.state.clock.has_started or game.state.last_shot is not None


def fixture_heading(
    progress: Progress, fixture: Fixture, first: Colour | None = None, limit_s: float | None = None
) -> Record:
    tournament = progress.tournament
    limit_s = limit_s or tournament.limit_s
    return Record(fixture.mode, first, players=fixture.players, match=tournament.name, limit_s=limit_s)


def sides_of(players: Mapping[Colour, str]) -> list[frozenset[str]]:
    """The keys of each side's players, blue and red's first."""
    return [frozenset(player_key(players[colour]) for colour in side.colours if colour in players) for side in Side]


def _limit_chosen(waiting: StoredGame) -> float | None:
    """One that was set while the table stood empty is meant for the game that it goes on to."""
    game = waiting.game
    return game.heading.limit_s if waiting.revision and not game.heading.players and not has_begun(game) else None


def _round_owed(progress: Progress, fixture: Fixture) -> str | None:
    for other in takewhile(lambda each: each.round < fixture.round, progress.to_come):
        if owing := tuple(name for name in other.names if name in fixture.names):
            return f"{team_text(owing)} must first play round {other.round} at table {other.table}."
    return None
