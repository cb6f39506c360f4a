"""Drawing the rest of a tournament again, round the fixtures that must stay where they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from winkeye.rules.sides import Side
from winkeye.rules.tournaments import draws
from winkeye.rules.tournaments.progress import Progress
from winkeye.rules.tournaments.tournament import Fixture, Format, Team, Tournament, teams


def last_round_begun(progress: Progress) -> int:
    """0 before play. A game that was played early, out of order, doesn't hold the rounds before it in place."""
    fixtures = progress.tournament.fixtures
    played = {fixture.round for fixture in fixtures if fixture.id in progress.games}
    last = 1 if played or any(fixture.forfeit for fixture in fixtures) else 0
    while last and last + 1 in played:
        last += 1
    return last


def redrawn(progress: Progress, returning: Team = ()) -> Tournament:
    """The rounds that haven't begun, for the entrants as they now are. Games that `returning` missed go there too."""
    tournament, begun = progress.tournament, last_round_begun(progress)

    def stays(fixture: Fixture) -> bool:
        was_missed = bool(returning) and fixture.round < begun and fixture.side_of(returning) is not None
        return fixture.id in progress.games or bool(fixture.forfeit) or (fixture.round <= begun and not was_missed)

    kept = list(filter(stays, tournament.fixtures))
    # With tables to spare, the last ones stay out of use, as in a first draw.
    in_a_game = 2 if tournament.format is Format.ALL_PLAY_ALL else 4
    tables = tournament.tables[: max(1, (len(tournament.entrants) - len(tournament.struck)) // in_a_game)]
    wanted = _meetings_left if tournament.format is Format.ALL_PLAY_ALL else _partnerships_left
    return tournament.with_fixtures([*kept, *_placed(wanted(tournament, kept), kept, begun, tables)])


def _meetings_left(tournament: Tournament, kept: Sequence[Fixture]) -> list[Fixture]:
    """Everyone whose games count meets everyone else, withdrawn or not. A fixture keeps its id and its colours."""
    entrants = [entrant for entrant in tournament.entrants if entrant not in tournament.struck]
    known = {frozenset(each.names): each for each in tournament.fixtures}
    met = {frozenset(each.names) for each in kept}
    sides = (teams(meeting, entrants) for meeting in draws.circle_meetings(len(entrants)))
    return [
        known.get(names) or Fixture(0, 0, 0, home, away)
        for home, away in sides
        if (names := frozenset(home + away)) not in met
    ]


def _partnerships_left(tournament: Tournament, kept: Sequence[Fixture]) -> list[Fixture]:
    """The games of a fresh draw that repeat no partnership."""
    entrants = tournament.active
    partnered = {frozenset(each.team(side)) for each in kept for side in Side}
    fresh = (teams(meeting, entrants) for meeting in draws.whist_meetings(len(entrants)))
    return [Fixture(0, 0, 0, *sides) for sides in fresh if partnered.isdisjoint(map(frozenset, sides))]


def _placed(fixtures: Iterable[Fixture], kept: Sequence[Fixture], after: int, tables: Sequence[int]) -> list[Fixture]:
    """Each in the first round that has its players and a table free, at the table that they have had least."""
    free: dict[int, list[int]] = defaultdict(lambda: list(tables))
    visits: dict[str, Counter[int]] = defaultdict(Counter)
    # A set of rounds is an integer with a bit for each.
    busy: dict[str, int] = defaultdict(int)
    full = (1 << after + 1) - 1

    def seat(fixture: Fixture) -> Fixture:
        nonlocal full
        if fixture.table in free[fixture.round]:
            free[fixture.round].remove(fixture.table)
        if not free[fixture.round]:
            full |= 1 << fixture.round
        for name in fixture.names:
            busy[name] |= 1 << fixture.round
            visits[name][fixture.table] += 1
        return fixture

    def place(fixture: Fixture) -> Fixture:
        taken = full
        for name in fixture.names:
            taken |= busy[name]
        round_ = (~taken & taken + 1).bit_length() - 1
        home, away = visits[fixture.blue_red[0]], visits[fixture.green_yellow[0]]
        table = min(free[round_], key=lambda each: home.get(each, 0) + away.get(each, 0))
        return seat(replace(fixture, round=round_, table=table))

    for fixture in kept:
        seat(fixture)
    return list(map(place, fixtures))
