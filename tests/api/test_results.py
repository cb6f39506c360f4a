"""No result that wasn't played, and none lost that was."""

import pytest

from tests.api.results import agreed_result, code
from tests.recorder.stand_ins import position, shot

EVENTS = "/api/tables/1/events"
END, PASS = {"type": "end"}, {"type": "pass"}
LAST_ROUNDS = [{"type": "turn", "colour": "green", "round": 5}, *[PASS] * 4]
REDS = [f"red-{number}" for number in range(1, 7)]


def play(scorer, *events):
    return [scorer.post(EVENTS, json=event).raise_for_status().json() for event in events][-1]


@pytest.mark.parametrize(
    "events",
    [
        [END],
        LAST_ROUNDS,
        [{"type": "correction", "position": position()}, END],
        [END | {"position": position("blue-1"), "whole_mat": False}],
    ],
    ids=["ended unseen", "passed through the rounds", "nothing played", "a close-up"],
)
def test_a_game_that_nobody_saw_has_no_result_until_one_is_given(scorer, game, events):
    state = play(scorer, *events)
    assert (state["phase"], state["view"]["has_score"], agreed_result(scorer, state["game_id"])) == (
        "over",
        False,
        None,
    )
    assert "no result" in state["text"]
    assert code(scorer.post(f"{game}/confirm")) == "no_result"
    play(scorer, {"type": "result", "score": "4.67-2.33"})
    assert agreed_result(scorer, state["game_id"]) == "4⅔–2⅓"


@pytest.mark.parametrize(
    ("potted", "order", "result"),
    [
        ([], ["red"], None),
        (REDS, ["green", "yellow"], None),
        (REDS, ["red"], "7*–0*"),
        ([], ["green", "red", "yellow"], "1*–6*"),
    ],
)
def test_an_order_of_finishing_must_be_whole_or_fit_the_winks(scorer, game, potted, order, result):
    game_id = play(scorer, {"type": "correction", "position": position("blue-1", potted=potted)})["game_id"]
    reply = scorer.post(EVENTS, json=END | {"finishing_order": order})
    assert result or code(reply) == "bad_order"
    assert agreed_result(scorer, game_id) == result


def test_a_past_game_is_voided_and_restored(scorer, game):
    game_id = play(scorer, shot("blue-1"), END)["game_id"]
    scorer.post("/api/tables/1/games", json={})
    for void, result in ((True, None), (False, "5–2")):
        assert scorer.patch(game, json={"void": void}).json()["void"] is void
        assert agreed_result(scorer, game_id) == result


@pytest.mark.parametrize("change", [{"mode": "singles"}, {"first": "red"}])
def test_a_mode_or_starter_is_corrected_and_the_result_stays(scorer, hall, game, change):
    play(scorer, {"type": "start"}, {"type": "tick", "time_s": 1300}, *[shot("blue-1")] * 24)
    state = play(scorer, {"type": "tick", "time_s": 1600}, *[shot("blue-1")] * 20, shot("green-1"))
    assert agreed_result(scorer, state["game_id"]) == "2–5"
    scorer.post("/api/tables/1/games", json={})
    assert scorer.patch(game, json=change).json().items() >= change.items()
    assert scorer.get(game).json().items() >= change.items()
    assert agreed_result(scorer, state["game_id"]) == "2–5"


def test_the_mode_of_a_game_in_play_changes_its_clock(scorer, game):
    scorer.patch(game, json={"mode": "singles"})
    assert scorer.get("/api/tables/1").json()["clock"]["limit_s"] == 1200


def test_in_singles_a_new_name_takes_both_colours(scorer, game):
    players = scorer.patch(game, json={"mode": "singles", "players": {"blue": "Cy", "red": "Ann"}}).json()["players"]
    assert players == {"blue": "Cy", "red": "Cy", "green": "Bo", "yellow": "Bo"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"players": {"blue": "Cy", "green": " cy"}}, "both sides"),
        ({"players": {"blue": "Cy\x00"}}, "hidden character"),
        ({"match": "Cup\r\nX-Header: 1"}, "hidden character"),
        ({"mode": "singles", "players": {"blue": "Cy", "red": "Di"}}, "one player"),
        ({"mode": "fours"}, "one of pairs"),
    ],
)
def test_impossible_names_are_refused(scorer, game, change, cause):
    for reply in (scorer.patch(game, json=change), scorer.post("/api/tables/2/games", json=change)):
        assert cause in reply.json()["error"]["message"]


@pytest.mark.parametrize(
    ("given", "text", "usual"),
    [
        ({"tiddlies": {"blue": 7, "green": 5, "red": 3, "yellow": 13}}, "2–5", True),
        ({"score": "4.66667-2.33333"}, "4⅔–2⅓", True),
        ({"score": "6.5-.5"}, "6½–½", False),
        ({"score": "4*-3*"}, "4*–3*", False),
        ({"finishing_order": ["green", "red", "blue"]}, "2*–5*", True),
    ],
)
def test_a_result_is_worked_out_from_what_a_person_knows(spectator, given, text, usual):
    worked = spectator.post("/api/score/result", json=given).json()
    assert (worked["text"], worked["usual"]) == (text, usual)


def test_eighteen_tiddlies_are_a_pot_out_and_give_no_result(spectator):
    tiddlies = {"blue": 18, "green": 5, "red": 3, "yellow": 13}
    assert code(spectator.post("/api/score/result", json={"tiddlies": tiddlies})) == "bad_tiddlies"
