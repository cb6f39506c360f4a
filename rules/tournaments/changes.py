"""What an organiser does to a draw once it is made. Nothing here touches a game that has been played."""

from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.match import player_key
from winkeye.rules.scoring import POINTS_IN_A_GAME
from winkeye.rules.sides import Side
from winkeye.rules.tournaments import draws
from winkeye.rules.tournaments.progress import FixtureStatus, Progress
from winkeye.rules.tournaments.tournament import (
    Fixture,
    Forfeit,
    Format,
    Team,
    Tournament,
    as_fixtures,
    check_entrants,
    drawn,
    team_text,
)


def check_waiting(progress: Progress, fixture: Fixture) -> None:
    status, title = progress.status(fixture), f"{team_text(fixture.blue_red)} v {team_text(fixture.green_yellow)}"
    if status is FixtureStatus.FORFEITED:
        raise WinkeyeError("fixture_taken", f"{title} was forfeited. Take the forfeit back first.")
    if status is FixtureStatus.PLAYING:
        table = progress.games[fixture.id].table
        raise WinkeyeError("fixture_taken", f"{title} is being played at table {table}. Finish or void that game.")
    if status is not FixtureStatus.WAITING:
        game = progress.games[fixture.id].id
        raise WinkeyeError("fixture_taken", f"{title} was played as game {game}. Correct that game, or void it first.")


def moved(progress: Progress, fixture_id: int, round_: int | None, table: int | None) -> Tournament:
    """A fixture that is waiting at that table in the same round changes tables with it."""
    tournament = progress.tournament
    check_waiting(progress, was := tournament.fixture(fixture_id))
    now = replace(was, round=round_ or was.round, table=table or was.table)
    fixtures = [now]
    for other in (each for each in tournament.fixtures if each is not was):
        if other.round == now.round and progress.is_waiting(other):
            if now.round != was.round and (both := [name for name in now.names if name in other.names]):
                _refuse(f"{both[0]} has another game in round {now.round}. Choose another round, or just play it now.")
            if other.table == now.table and now.round != was.round:
                _refuse(f"Table {now.table} has another game in round {now.round}. Choose another table or round.")
            other = replace(other, table=was.table) if other.table == now.table else other
        fixtures.append(other)
    return tournament.with_fixtures(fixtures)


def forfeited(progress: Progress, fixture_id: int, side: Side | None, points: Fraction | None = None) -> Tournament:
    """With no side, the forfeit is taken back. With no points, the opponents get their average so far."""
    tournament = progress.tournament
    was = tournament.fixture(fixture_id)
    if side and not was.forfeit:
        check_waiting(progress, was)
    if points is not None and not 0 <= points <= POINTS_IN_A_GAME:
        _refuse(f"Give the opponents from 0 to {POINTS_IN_A_GAME} points.")
    now = _forfeit(progress, was, side, points) if side else replace(was, forfeit=None)
    return tournament.with_fixtures(now if each is was else each for each in tournament.fixtures)


def withdrawing(progress: Progress, player: str, strike: bool) -> Tournament:
    """Their other games are forfeited, or with `strike` none of their games counts. A drawn partner plays alone."""
    tournament = progress.tournament
    entrant = entrant_with(tournament, player)
    if entrant is None:
        raise WinkeyeError("not_found", f"{player} isn't in {tournament.name}. Check the name.")
    if entrant in tournament.withdrawn:
        return tournament
    if strike and tournament.format is not Format.ALL_PLAY_ALL:
        _refuse("Games can be struck out only in an all-play-all. Let their results stand.")
    tournament = replace(tournament, withdrawn=(*tournament.withdrawn, entrant))
    fewest = 3 if tournament.format is Format.INDIVIDUAL_PAIRS else 2
    if not _last_round_begun(progress) and len(tournament.active) >= fewest:
        return drawn(replace(tournament, struck=(*tournament.struck, entrant)))
    fixtures = []
    for fixture in tournament.fixtures:
        side = fixture.side_of(entrant)
        if side is None or not progress.is_waiting(fixture):
            fixtures.append(fixture)
        elif partner := tuple(name for name in fixture.team(side) if name not in entrant):
            home, away = (partner if each is side else fixture.team(each) for each in Side)
            fixtures.append(replace(fixture, blue_red=home, green_yellow=away))
        elif not strike:
            fixtures.append(_forfeit(progress, fixture, side, None))
    return replace(tournament, struck=tournament.struck + (entrant,) * strike).with_fixtures(fixtures)


def entering_late(progress: Progress, entrant: Team) -> Tournament:
    """Also brings back one who withdrew. Rounds that haven't begun are drawn again."""
    was = progress.tournament
    known = entrant_with(was, entrant[0])
    if known in was.withdrawn and known and set(map(player_key, known)) == set(map(player_key, entrant)):
        entrant = known
        withdrawn, struck = (tuple(each for each in teams if each != known) for teams in (was.withdrawn, was.struck))
        tournament = replace(was, withdrawn=withdrawn, struck=struck)
    elif was.format is Format.MATCH:
        _refuse("A match has only its two sides. Make a new tournament.")
    else:
        tournament = replace(was, entrants=(*was.entrants, entrant))
    check_entrants(tournament)
    fixtures = [
        replace(each, forfeit=None) if each.forfeit and each.forfeit.side is each.side_of(entrant) else each
        for each in was.fixtures
    ]
    if tournament.format is Format.MATCH:
        return tournament.with_fixtures(fixtures)
    if not (begun := _last_round_begun(progress)):
        return drawn(tournament)
    kept = [each for each in fixtures if each.round <= begun or each.forfeit or each.id in progress.games]
    fresh = drawn(tournament).fixtures
    if tournament.format is Format.ALL_PLAY_ALL:
        met = {frozenset(each.names) for each in fixtures}
        rest = [each for each in fresh if each.side_of(entrant) and frozenset(each.names) not in met]
        rest += [each for each in fixtures if each not in kept]
    else:
        partnered = {frozenset(each.team(side)) for each in kept for side in Side}
        rest = [each for each in fresh if partnered.isdisjoint(frozenset(each.team(side)) for side in Side)]
    return tournament.with_fixtures([*kept, *_in_rounds_after(begun, rest, tournament)])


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


def _forfeit(progress: Progress, fixture: Fixture, side: Side, points: Fraction | None) -> Fixture:
    awarded = progress.average(fixture.team(side.opponents)) if points is None else points
    return replace(fixture, forfeit=Forfeit(side, awarded))


def _last_round_begun(progress: Progress) -> int:
    """A game that was played early, out of order, doesn't hold the rounds before it in place."""
    fixtures = progress.tournament.fixtures
    begun = {fixture.round for fixture in fixtures if not progress.is_waiting(fixture)}
    played = {fixture.round for fixture in fixtures if fixture.id in progress.games}
    last = 1 if begun else 0
    while last and last + 1 in played:
        last += 1
    return last


def _in_rounds_after(last: int, fixtures: list[Fixture], tournament: Tournament) -> list[Fixture]:
    names = tournament.names
    meetings = [
        (tuple(map(names.index, each.blue_red)), tuple(map(names.index, each.green_yellow))) for each in fixtures
    ]
    ids = {each.names: each.id for each in fixtures}
    draw = as_fixtures(
        draws.scheduled(meetings, len(tournament.tables)), [(name,) for name in names], tournament.tables
    )
    return [replace(each, id=ids[each.names], round=last + each.round) for each in draw]


def _refuse(message: str) -> NoReturn:
    raise WinkeyeError("bad_tournament", message)
