"""The same facts give the same tournament, in whatever order they are entered."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import count
from random import Random

import pytest

from winkeye.rules.scoring import Score
from winkeye.rules.sides import Side
from winkeye.rules.tournaments import changes
from winkeye.rules.tournaments.progress import FixtureGame, Progress
from winkeye.rules.tournaments.tournament import Format, Tournament, drawn
from winkeye.rules.words.match_line import match_line

POINTS = [Fraction(each) for each in ("0", "1", "3/2", "2", "7/3", "3", "7/2", "4", "14/3", "5", "6", "7")]


class Desk:
    """Numbers new fixtures and keeps their games, as the store does."""

    def __init__(self, names, tables=2, format_=Format.ALL_PLAY_ALL, games=None, handicaps=None):
        self._ids = count(1)
        made = Tournament(1, "Cup", format_, tuple((name,) for name in names), tuple(range(1, tables + 1)))
        self.progress = Progress(made, handicaps=handicaps or {})
        self._keep(drawn(made, games))

    def fixture(self, one, other):
        return next(each for each in self.progress.fixtures if set(each.names) == {one, other})

    def result(self, one, other, points):
        fixture = self.fixture(one, other)
        self.play(fixture, points if fixture.blue_red == (one,) else 7 - points)

    def play(self, fixture, points):
        game = FixtureGame(fixture.id, 0, True, Score(Fraction(points), 7 - Fraction(points)), players=fixture.players)
        self.progress = replace(self.progress, games={**self.progress.games, fixture.id: game})

    def forfeit(self, loser, other, points=None):
        fixture = self.fixture(loser, other)
        self._keep(changes.forfeited(self.progress, fixture.id, fixture.side_of((loser,)), points))

    def withdraw(self, name, strike=False):
        self._keep(changes.withdrawing(self.progress, name, strike))

    def enter(self, name):
        self._keep(changes.entering_late(self.progress, (name,)))

    def points(self, name):
        return next(row.points for row in self.progress.standings if row.players == (name,))

    def _keep(self, tournament):
        numbered = tournament.with_fixtures(
            replace(each, id=each.id or next(self._ids)) for each in tournament.fixtures
        )
        self.progress = replace(self.progress, tournament=numbered)


def a_days_facts(chance, first, late):
    """Stories, each of whose steps are in order, with the names that must have entered before it."""
    names = first + late
    struck = chance.sample(names, chance.randint(0, 1))
    stories = [((), [("enter", name)]) for name in late]
    for name in names:
        going = [("withdraw", name, name in struck), ("enter", name), ("withdraw", name, name in struck)]
        stories.append(((name,), going[: chance.choice([1, 2, 3] if name in struck else [0, 0, 0, 1, 2, 3])]))
    for n, one in enumerate(names):
        for other in names[:n]:
            steps = [("result", one, other, chance.choice(POINTS)) for _ in range(chance.choice([0, 1, 1, 2]))]
            if not steps and chance.random() < 0.3:
                steps = [("forfeit", one, other, chance.choice([None, Fraction(4)]))]
            stories.append(((one, other), steps))
    return stories


def entered(desk, stories, chance):
    """A result waits until its fixture is in the draw, which one who is struck out has none of."""
    left = [(needs, list(steps)) for needs, steps in stories if steps]
    while True:
        tournament = desk.progress.tournament
        pairings = {frozenset(each.names) for each in tournament.fixtures}
        ready = [
            steps
            for needs, steps in left
            if steps and (frozenset(needs) in pairings if len(needs) == 2 else set(needs) <= set(tournament.names))
        ]
        if not ready:
            return desk.progress
        action, *details = chance.choice(ready).pop(0)
        getattr(desk, action)(*details)
        check_rounds(desk.progress)


def check_rounds(progress):
    seats = Counter((each.round, seat) for each in progress.fixtures for seat in (each.table, *each.names))
    assert set(seats.values()) <= {1}


@pytest.mark.parametrize("seed", range(60))
def test_the_order_of_the_clicks_changes_nothing(seed):
    chance = Random(seed)
    first, late = list("ABCDEF"[: chance.randint(3, 6)]), list("XYZ"[: chance.randint(0, 3)])
    tables, handicaps = chance.randint(1, 4), {name: chance.randint(0, 7) for name in (first + late) * (seed % 2)}
    stories = a_days_facts(chance, first, late)
    one, *others = (entered(Desk(first, tables, handicaps=handicaps), stories, chance) for _ in range(4))
    for other in others:
        assert other.standings == one.standings
        assert other.winner == one.winner
    for progress in (one, *others):
        games = Counter(name for each in progress.counted for name in each.names)
        assert set(games.values()) == {len(progress.standings) - 1}


@pytest.mark.parametrize("seed", range(10))
def test_individual_pairs_keep_their_rounds_apart_through_any_changes(seed):
    chance = Random(seed)
    desk = Desk("ABCDEFGH", chance.randint(1, 3), Format.INDIVIDUAL_PAIRS)
    for action, name in chance.sample([("withdraw", "A"), ("withdraw", "B"), ("enter", "X"), ("enter", "Y")], 4):
        for fixture in chance.sample(desk.progress.to_come, chance.randint(0, 2)):
            desk.play(fixture, 5)
        getattr(desk, action)(name)
        check_rounds(desk.progress)
    desk.enter("A")
    check_rounds(desk.progress)
    assert any("A" in each.names for each in desk.progress.to_come)
    assert not any("B" in each.names for each in desk.progress.to_come)


@pytest.fixture
def desk():
    """After its first round."""
    desk = Desk("ABCD")
    desk.result("A", "D", 6)
    desk.result("B", "C", 5)
    return desk


def test_a_late_entrant_has_a_fixture_against_one_who_withdrew(desk):
    desk.withdraw("D")
    desk.enter("E")
    desk.result("E", "A", 6)
    assert desk.points("E") == 12


def test_a_fixture_whose_sides_have_both_gone_is_nil_all_and_is_not_offered_to_the_first_back(desk):
    desk.withdraw("A")
    desk.withdraw("B")
    assert desk.progress.score(desk.fixture("A", "B")) == Score(0, 0)
    desk.enter("A")
    assert desk.fixture("A", "B") not in desk.progress.to_come
    assert desk.points("A") == 12


def test_a_correction_reaches_the_averages_that_were_made_from_it(desk):
    desk.withdraw("D")
    desk.forfeit("A", "B")
    desk.result("B", "C", 4)
    assert desk.points("B") == 12


def test_a_forfeit_from_before_they_left_stands_when_they_come_back(desk):
    desk.forfeit("D", "B", Fraction(7))
    desk.withdraw("D")
    desk.enter("D")
    assert desk.points("B") == 12


def test_nobody_wins_while_an_average_could_still_lift_another_past_them():
    desk = Desk("ABCD")
    for one, other, points in (("A", "D", 4), ("A", "B", 7), ("A", "C", 3)):
        desk.result(one, other, points)
    desk.withdraw("C")
    assert desk.progress.winner is None
    desk.result("B", "D", 0)
    assert desk.progress.winner == ("D",)


def test_one_who_is_struck_out_before_play_leaves_no_byes():
    desk = Desk("ABCDE")
    desk.withdraw("C", strike=True)
    assert Counter(each.round for each in desk.progress.fixtures) == {1: 2, 2: 2, 3: 2}


@pytest.mark.parametrize(
    ("games", "leaver", "line"),
    [
        (7, "B", "A won the match, as B withdrew when 12–2 down"),
        (7, "A", "B won the match, as A withdrew when 12–2 up"),
        (3, "B", "A won the match 12–2"),
        (3, "A", "A won the match 12–2"),
    ],
)
def test_an_abandoned_match_says_what_was_played(games, leaver, line):
    desk = Desk("AB", 1, Format.MATCH, games)
    for fixture in desk.progress.fixtures[:2]:
        desk.play(fixture, 6 if fixture.side_of(("A",)) is Side.BLUE_RED else 1)
    desk.withdraw(leaver)
    assert match_line(desk.progress) == line
    assert desk.points("A") == 12
