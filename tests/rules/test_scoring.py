from fractions import Fraction
from itertools import product

import pytest

from tests.rules.table import position
from winkeye.rules.equipment import TOURNAMENT_MAT, Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.match_json import standings_to_json
from winkeye.rules.match import GameResult, handicapped, match_score, standings, total
from winkeye.rules.scoring import points_on_tiddlies, position_score, score_of, tiddlies
from winkeye.rules.sides import Side
from winkeye.rules.words.notation import parse_score, points_text, score_text


@pytest.mark.parametrize(
    ("potted", "free", "counts"),
    [
        ("b12 r1 y1234", "b3 g12345 y5", [7, 5, 3, 13]),
        ("b123 r1 y1234", "b45 g1234 y5", [11, 4, 3, 13]),
    ],
)
def test_the_published_positions_score_two_five(potted, free, counts):
    winks = position(free, potted)
    assert list(tiddlies(winks).values()) == counts
    assert score_text(position_score(winks)) == "2–5"


def test_squopped_unplayed_and_unseen_winks_are_worth_nothing():
    assert list(tiddlies(position(squops="b1>g1", unseen="r1")).values()) == [1, 0, 0, 0]


def test_a_position_with_a_colour_potted_out_has_no_score():
    assert position_score(position(potted="g")) is None


def test_tiddlies_give_only_the_known_results():
    scores = {score_of(points_on_tiddlies(dict(zip(Colour, n, strict=True)))) for n in product(range(4), repeat=4)}
    winning = {score_text(score) for score in scores if score.winner is not Side.GREEN_YELLOW}
    assert winning == {"6–1", "5½–1½", "5–2", "4⅔–2⅓", "4½–2½", "4–3", "3½–3½"}


@pytest.mark.parametrize(("point", "inside"), [((900, 0), True), ((880, 400), False), ((0, 460), False)])
def test_edges_and_baselines_bound_the_field(point, inside):
    assert TOURNAMENT_MAT.is_in_field(point) is inside


@pytest.mark.parametrize(
    ("points", "text"),
    [("0", "0"), ("1/2", "½"), ("-5/4", "−1¼"), ("23/6", "3⅚"), ("752/21", "35.81"), ("-3/8", "−0.38")],
)
def test_points_are_written_as_players_write_them(points, text):
    assert points_text(Fraction(points)) == text


@pytest.mark.parametrize("typed", ["4½–2½", "4.5-2.5", "4,5 : 2,5", "4 1/2 - 2 1/2", "9/2-5/2"])
def test_a_score_reads_however_it_is_typed(typed):
    assert score_text(parse_score(typed)) == "4½–2½"


@pytest.mark.parametrize(
    ("games", "result"),
    [
        ("6–1 3–4 5–2 3–4 2½–4½", "19½–15½"),
        ("7–0 3–4 3–4 2–5", "15–13"),
        ("4–3 1–6 7–0 2–5 6–1 6–1", "26–16"),
        ("1*–6* 5–2 3–4 2½–4½", "11½–16½"),
    ],
)
def test_published_matches_go_by_total_points(games, result):
    assert score_text(total(map(parse_score, games.split()))) == result


def game(players, score):
    return GameResult(dict(zip(Colour, players, strict=True)), parse_score(score))


@pytest.mark.parametrize(("partner", "score", "result"), [(5, "3–4", "4¼–2¾"), (3, "6*–1*", "7¾ to −¾")])
def test_published_handicaps_count_a_lone_player_twice(partner, score, result):
    assert score_text(handicapped(game("ACBC", score), {"A": 2, "B": partner, "C": 6})) == result


def test_a_game_with_an_unhandicapped_player_is_scored_level():
    assert score_text(handicapped(game("ABAB", "6*–1*"), {"A": 2})) == "6*–1*"


def test_a_match_follows_teams_that_change_colours():
    assert score_text(match_score([game("ABAB", "7–0"), game("BABA", "4–3")])) == "10–4"


def test_a_match_refuses_a_game_between_other_teams():
    with pytest.raises(WinkeyeError, match="Game 2"):
        match_score([game("ABAB", "7–0"), game("ACAC", "4–3")])


def test_standings_count_a_player_once_a_game_and_share_places():
    table = standings_to_json(standings([game("ABAB", "6–1"), game("bCbC", "5–2"), game("CACA", "7–0")]))
    assert [(row["place"], row["player"], row["games"], row["text"]) for row in table] == [
        (1, "C", 2, "9"),
        (2, "A", 2, "6"),
        (2, "B", 2, "6"),
    ]


def test_standings_apply_handicaps():
    table = standings([game("ABAB", "4–3")], {"A": 3.5, "B": 1})
    assert [(row.player, points_text(row.points)) for row in table] == [("B", "4¼"), ("A", "2¾")]
