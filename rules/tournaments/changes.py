"""The facts that an organiser adds to a tournament once it is drawn. None of them works out any points."""

from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.match import player_key
from winkeye.rules.scoring import POINTS_IN_A_GAME
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.progress import FixtureStatus, Progress
from winkeye.rules.tournaments.redraws import last_round_begun, redrawn
from winkeye.rules.tournaments.tournament import Fixture, Forfeit, Format, Team, Tournament, check_entrants, team_text


def check_waiting(progress: Progress, fixture: Fixture) -> None:
    if progress.absent_sides(fixture):
        gone = team_text(progress.absent(fixture))
        raise WinkeyeError("fixture_taken", f"{fixture.title} is forfeited, as {gone} withdrew. Bring them back first.")
    check_unsettled(progress, fixture)


def check_unsettled(progress: Progress, fixture: Fixture) -> None:
    """It has no game and no forfeit from the organiser. A withdrawal's forfeit gives way to either."""
    status, game = progress.status(fixture), progress.games.get(fixture.id)
    if fixture.forfeit:
        raise WinkeyeError("fixture_taken", f"{fixture.title} was forfeited. Take the forfeit back first.")
    if game and status is FixtureStatus.PLAYING:
        message = f"{fixture.title} is being played at table {game.table}. Finish that game, or give the fixture back."
        raise WinkeyeError("fixture_taken", message)
    if game and status is not FixtureStatus.FORFEITED:
        message = f"{fixture.title} was played as game {game.id}. Correct that game, or void it first."
        raise WinkeyeError("fixture_taken", message)


def moved(progress: Progress, fixture_id: int, round_: int | None, table: int | None) -> Tournament:
    """A fixture that has yet to be played at that table in the same round changes tables with it."""
    tournament = progress.tournament
    was = tournament.fixture(fixture_id)
    check_waiting(progress, progress.by_id[fixture_id])
    now = replace(was, round=round_ or was.round, table=table or was.table)
    fixtures = [now]
    for other in (each for each in tournament.fixtures if each is not was):
        if other.round == now.round and not other.forfeit and other.id not in progress.games:
            if now.round != was.round and (both := [name for name in now.names if name in other.names]):
                _refuse(f"{both[0]} has another game in round {now.round}. Choose another round, or just play it now.")
            if other.table == now.table and now.round != was.round:
                _refuse(f"Table {now.table} has another game in round {now.round}. Choose another table or round.")
            other = replace(other, table=was.table) if other.table == now.table else other
        fixtures.append(other)
    return tournament.with_fixtures(fixtures)


def forfeited(progress: Progress, fixture_id: int, side: Side | None, points: Fraction | None = None) -> Tournament:
    """With no side, the forfeit is taken back. With no points, the opponents get their average."""
    tournament = progress.tournament
    was, shown = tournament.fixture(fixture_id), progress.by_id[fixture_id]
    if side and not was.forfeit:
        check_unsettled(progress, shown)
    if not side and progress.absent_sides(shown):
        check_waiting(progress, shown)
    if points is not None and not 0 <= points <= POINTS_IN_A_GAME:
        _refuse(f"Give the opponents from 0 to {POINTS_IN_A_GAME} points.")
    # The side is named by the colours that are shown, and a game's players may have changed those round.
    is_swapped = shown.blue_red[0] not in was.blue_red
    now = replace(was, forfeit=Forfeit(side.opponents if is_swapped else side, points) if side else None)
    return tournament.with_fixtures(now if each is was else each for each in tournament.fixtures)


def withdrawing(progress: Progress, player: str, strike: bool) -> Tournament:
    """Their other games are forfeited, or with `strike` none of their games counts. A drawn partner plays alone.

    Before play, the draw is made again without one who is struck out, or who leaves individual pairs.
    """
    was = progress.tournament
    entrant = entrant_with(was, player)
    if entrant is None:
        raise WinkeyeError("not_found", f"{player} isn't in {was.name}. Check the name.")
    if entrant in was.struck or (entrant in was.withdrawn and not strike):
        return was
    withdrawn = tuple(each for each in was.entrants if each == entrant or each in was.withdrawn)
    tournament = replace(was, withdrawn=withdrawn)
    struck = replace(tournament, struck=(*was.struck, entrant))
    is_redrawn = (strike and was.format is Format.ALL_PLAY_ALL) or (
        was.format is Format.INDIVIDUAL_PAIRS and len(tournament.active) >= 3
    )
    if is_redrawn and not last_round_begun(progress):
        return redrawn(replace(progress, tournament=struck))
    if not strike:
        return tournament
    if was.format is not Format.ALL_PLAY_ALL:
        _refuse("Games can be struck out only in an all-play-all. Let their results stand.")
    return struck.with_fixtures(
        each for each in was.fixtures if not each.side_of(entrant) or each.forfeit or each.id in progress.games
    )


def entering_late(progress: Progress, entrant: Team) -> Tournament:
    """Also brings back one who withdrew. Rounds that haven't begun are drawn again where that is needed."""
    was = progress.tournament
    known = entrant_with(was, entrant[0])
    if known and known in was.withdrawn and set(map(player_key, known)) == set(map(player_key, entrant)):
        return _returning(progress, known)
    if was.format is Format.MATCH:
        _refuse("A match has only its two sides. Make a new tournament.")
    first = len(was.entrants) - was.late
    late = sorted((*was.entrants[first:], entrant), key=lambda each: player_key(each[0]))
    tournament = replace(was, entrants=(*was.entrants[:first], *late), late=len(late))
    check_entrants(tournament)
    return redrawn(replace(progress, tournament=tournament))


def _returning(progress: Progress, entrant: Team) -> Tournament:
    was, begun = progress.tournament, last_round_begun(progress)
    withdrawn, struck = (tuple(each for each in teams if each != entrant) for teams in (was.withdrawn, was.struck))
    tournament = replace(was, withdrawn=withdrawn, struck=struck).with_fixtures(
        replace(each, forfeit=None)
        if each.forfeit and each.forfeit.until_return and each.forfeit.side is each.side_of(entrant)
        else each
        for each in was.fixtures
    )
    unplayed = [
        each
        for each in tournament.fixtures
        if each.side_of(entrant) and not (each.forfeit or each.id in progress.games)
    ]
    if was.format is Format.ALL_PLAY_ALL:
        has_all = sum(bool(each.side_of(entrant)) for each in was.fixtures) >= len(was.entrants) - len(struck) - 1
        fits = has_all and entrant not in was.struck and all(each.round >= begun for each in unplayed)
    else:
        fits = was.format is Format.MATCH or bool(unplayed) or len(tournament.active) < 3
    if len(tournament.active) > 3:  # With fewer, the field can only be too small, and this helps.
        check_entrants(tournament)
    return tournament if fits else redrawn(replace(progress, tournament=tournament), entrant)


def next_stage(progress: Progress, top: int, keep_games: bool) -> tuple[tuple[Team, ...], tuple[int, ...]]:
    """Who goes through, and the fixtures among them that go on counting."""
    if not progress.is_finished or any(map(progress.is_provisional, progress.counted)):
        _refuse("Some games have no confirmed result yet. Finish them first, or close this tournament.")
    rows = [row for row in progress.standings if row.players not in progress.tournament.withdrawn]
    if top > len(rows):
        _refuse(f"There are only {len(rows)} entrants. Take fewer.")
    if top < len(rows) and rows[top].points == rows[top - 1].points:
        level = " and ".join(team_text(row.players) for row in rows if row.points == rows[top].points)
        _refuse(f"{level} are level for the last place. Take more or fewer, and withdraw whoever loses a play-off.")
    entrants = tuple(row.players for row in rows[:top])
    names = {name for entrant in entrants for name in entrant}
    among = (each.id for each in progress.counted if names.issuperset(each.names) and progress.score(each))
    return entrants, tuple(among) if keep_games else ()


def renamed(tournament: Tournament, old: str, new: str) -> Tournament:
    def team(names: Team) -> Team:
        return tuple(new if player_key(name) in (player_key(old), player_key(new)) else name for name in names)

    if player_key(old) != player_key(new) and entrant_with(tournament, old) and entrant_with(tournament, new):
        _refuse(f"{old} and {new} are both in {tournament.name}, so they are two people. Choose another name.")
    return replace(
        tournament,
        entrants=tuple(map(team, tournament.entrants)),
        withdrawn=tuple(map(team, tournament.withdrawn)),
        struck=tuple(map(team, tournament.struck)),
    ).with_fixtures(
        replace(each, blue_red=team(each.blue_red), green_yellow=team(each.green_yellow))
        for each in tournament.fixtures
    )


def entrant_with(tournament: Tournament, player: str) -> Team | None:
    return next((each for each in tournament.entrants if player_key(player) in map(player_key, each)), None)


def _refuse(message: str) -> NoReturn:
    raise WinkeyeError("bad_tournament", message)
