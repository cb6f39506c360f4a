from collections import Counter
from itertools import combinations, product
from math import ceil

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from winkeye.rules.tournaments.draws import all_play_all, individual_pairs, match_of

TABLES = st.integers(1, 16)


def check_seating(draw, entrants, tables, colour_gap):
    """Nobody and no table is wanted twice in a round, and games, byes, colours and tables are shared."""
    seats = [(game.round, game.table, each) for game in draw for each in game.blue_red + game.green_yellow]
    assert len({(round_, each) for round_, _, each in seats}) == len(seats)
    assert len({(game.round, game.table) for game in draw}) == len(draw)
    used = {game.table for game in draw}
    assert used <= set(range(1, tables + 1))
    games, blue = Counter(each for *_, each in seats), Counter(each for game in draw for each in game.blue_red)
    assert (len(games), len(set(games.values()))) == (entrants, 1)
    assert all(abs(2 * blue[each] - games[each]) <= colour_gap for each in games)
    visits = Counter((table, each) for _, table, each in seats)
    assert max(visits.values()) <= ceil(games[0] / len(used)) + 2


@given(st.integers(2, 32), TABLES)
@example(2, 16)
@example(32, 1)
@example(32, 16)
def test_in_an_all_play_all_everyone_meets_once_in_the_fewest_rounds(entrants, tables):
    draw = all_play_all(entrants, tables)
    check_seating(draw, entrants, tables, colour_gap=1)
    met = sorted(tuple(sorted(game.blue_red + game.green_yellow)) for game in draw)
    assert met == list(combinations(range(entrants), 2))
    assert draw[-1].round == ceil(len(met) / min(tables, entrants // 2))


def test_twelve_pairs_on_six_tables_take_eleven_rounds():
    assert Counter(game.round for game in all_play_all(12, 6)) == dict.fromkeys(range(1, 12), 6)


@given(st.integers(3, 32), TABLES)
@example(25, 5)
@example(32, 16)
def test_individual_pairs_fit_the_tables(players, tables):
    draw = individual_pairs(players, tables)
    check_seating(draw, players, tables, colour_gap=3)
    assert draw[-1].round <= ceil(len(draw) / min(tables, max(1, players // 4))) + 2


@pytest.mark.parametrize("players", range(3, 33))
def test_individuals_partner_once_and_oppose_twice_or_as_nearly_as_can_be(players):
    draw, pairs = individual_pairs(players, 1), list(map(frozenset, combinations(range(players), 2)))
    partners = Counter(frozenset(side) for game in draw for side in (game.blue_red, game.green_yellow))
    opponents = Counter(frozenset(two) for game in draw for two in product(game.blue_red, game.green_yellow))
    is_exact = players == 3 or players % 4 < 2
    assert {partners[two] for two in pairs} == ({1} if is_exact else {0, 1})
    assert {opponents[two] for two in pairs} == ({2} if is_exact else {1, 2})
    assert sum(not partners[two] for two in pairs) <= players


def test_a_matchs_sides_change_colours():
    assert [(game.round, game.blue_red) for game in match_of(3)] == [(1, (0,)), (2, (1,)), (3, (0,))]
