"""Settling a fixture from the organiser's desk, without taking any table."""

from dataclasses import replace

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.tables.actions import entering
from winkeye.hall.tables.hall import IMPORTED, Hall
from winkeye.hall.tables.headings import correcting
from winkeye.hall.tables.holding import holding_tables, writing
from winkeye.hall.tables.intents import Intent
from winkeye.hall.tables.timekeeping import appended
from winkeye.hall.tournaments.programme import fixture_heading, sides_of
from winkeye.readings.results import result_of
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.match import player_key
from winkeye.rules.play.events import Event
from winkeye.rules.play.record import Record
from winkeye.rules.tournaments.changes import check_unsettled
from winkeye.rules.tournaments.tournament import Fixture, Team
from winkeye.rules.words.notation import score_text


def give_result(
    hall: Hall, fixture_id: int, result: Event, blue_red: Team | None, as_drawn: bool, intent: Intent
) -> None:
    """It goes into the fixture's own game if that has begun, and otherwise into one that has no table.

    `blue_red` is whose points the writer put first. With `as_drawn`, a partner who has withdrawn since played in it.
    """
    table = hall.imports_table()
    with holding_tables(hall):
        if intent.is_saved(hall.log):
            return
        progress, fixture = hall.tournaments.fixture(fixture_id)
        if blue_red and player_key(blue_red[0]) not in map(player_key, fixture.blue_red):
            message = f"Nothing was saved, because the colours are now {fixture.title}. Give the result that way round."
            raise WinkeyeError("fixture_taken", message)
        if game := progress.games.get(fixture_id):
            if game.score:
                message = f"{fixture.title} has a result already: {score_text(game.score)}. Correct game {game.id}."
                raise WinkeyeError("fixture_taken", message)
            hall.edit_game(game.id, lambda now, now_s: entering(now, replace(result, time_s=now_s)), intent)
            return
        check_unsettled(progress, fixture)
        played = progress.tournament.fixture(fixture_id) if as_drawn else fixture
        with table.saving(intent):
            stored = hall.log.begin(IMPORTED, fixture_heading(progress, played), listed=True)
            hall.tournaments.link(stored.id, fixture_id)
            hall.log.append(stored, result)


def give_game(hall: Hall, fixture_id: int, game_id: int, swapped: bool | None, intent: Intent) -> None:
    """Makes a stored game the fixture's, under its names. `swapped` says that its second side had blue and red."""
    hall.game(game_id)  # If it is damaged it is repaired now, since that needs a transaction of its own.
    with writing(hall, intent) as is_new:
        if not is_new:
            return
        progress, fixture = hall.tournaments.fixture(fixture_id)
        check_unsettled(progress, fixture)
        stored, _ = hall.log.what_is_left(game_id)
        if result_of(stored.game) is None:
            raise WinkeyeError("no_result", f"Game {game_id} has no result, or is void. Settle that on its page first.")
        if taken := hall.tournaments.find(hall.tournaments.fixture_of(game_id)):
            message = f"Game {game_id} is the result of {taken[1].title}. Choose another game."
            raise WinkeyeError("fixture_taken", message)
        played = fixture.with_colours_changed if _is_swapped(stored, fixture, swapped) else fixture
        names = {"players": played.players, "mode": played.mode, "match": progress.tournament.name}
        if sides_of(stored.game.heading.players) == sides_of(played.players):
            del names["players"]  # Partners keep the colours that they had.
        for change in correcting(stored.game, names) or [stored.game.heading]:
            if isinstance(change, Record):
                stored = hall.log.rename(stored, change)
            else:
                stored = appended(hall.log, stored, change, stored.game.state.clock.now_s)
        hall.tournaments.link(game_id, fixture_id)
        hall.all_tables[stored.table].programme.link_limits.note_scorers(None, stored)


def _is_swapped(stored: StoredGame, fixture: Fixture, said: bool | None) -> bool:
    """By the game's names, where any of them is in the fixture."""
    (blue_red, green_yellow), (home, away) = sides_of(stored.game.heading.players), sides_of(fixture.players)
    straight, crossed = bool(blue_red & home or green_yellow & away), bool(blue_red & away or green_yellow & home)
    if straight != crossed and said not in (None, crossed):
        raise WinkeyeError("bad_game", f"Game {stored.id}'s names have the colours the other way round. Check them.")
    if straight == crossed and said is None:
        raise WinkeyeError("bad_game", f"Game {stored.id}'s names don't show who had blue and red. Say which side did.")
    return crossed if said is None else said
