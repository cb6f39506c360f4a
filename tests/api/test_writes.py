"""A write happens once, to the game that it was meant for, and Undo reverses it."""

import random
from collections import Counter

import pytest

from tests.api.results import agreed_result, code
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, jpeg_of, position, shot

TABLE, EVENTS = "/api/tables/1", "/api/tables/1/events"
PASS = {"type": "pass"}


def post(scorer, event):
    return scorer.post(EVENTS, json=event).raise_for_status().json()


def undo(scorer):
    return post(scorer, {"type": "undo", "event": scorer.get(TABLE).json()["last_event"]["event"]})


def test_a_write_that_is_sent_again_is_saved_once_and_its_key_is_for_no_other(scorer, game):
    headers = {"Idempotency-Key": "one", "If-Match": scorer.get(TABLE).headers["etag"]}
    assert [scorer.post(EVENTS, json=PASS, headers=headers).json()["event_count"] for _ in range(2)] == [1, 1]
    assert code(scorer.post(EVENTS, json=shot("blue-1"), headers=headers)) == "key_reused"


def test_a_photo_for_one_game_never_ends_the_next(scorer, game):
    headers = {"Winkeye-Game": game.split("/")[-1]}
    scorer.post(f"{TABLE}/games", json={})
    reply = scorer.post(f"{TABLE}/photos?as=final", files={"photo": jpeg_of(9)}, headers=headers)
    assert (reply.status_code, code(reply)) == (412, "other_game")


@pytest.mark.parametrize(
    ("path", "action", "words"),
    [
        ("events", {"type": "amend", "event": 1, "off_mat": ["green-1"]}, "A correction to: Green"),
        ("events", {"type": "ruling", "event": 1, "decision": "replay"}, "replayed"),
        ("doubts/0", {"picks": [1]}, "Is blue on green? Blue on green"),
    ],
)
def test_undo_reverses_the_last_action_and_leaves_the_shot(scorer, game, path, action, words):
    post(scorer, shot("blue-1"))
    before = post(scorer, shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]))
    assert words in scorer.post(f"{TABLE}/{path}", json=action).json()["last_event"]["text"]
    after = undo(scorer)
    for name in ("position", "doubts", "last_shot", "losing_a_shot", "last_event", "answers"):
        assert after[name] == before[name]


@pytest.mark.parametrize("time_s", [1000, 5000, 1e12])
@pytest.mark.parametrize("then", [[], [{"type": "pause"}], [{"type": "tick"}]])
def test_undoing_a_wrong_time_takes_it_back(scorer, hall, game, time_s, then):
    post(scorer, shot("blue-1"))
    for event in (PASS | {"time_s": time_s}, *then):
        post(scorer, event)
    assert undo(scorer)["clock"]["paused"] is ({"type": "pause"} in then)
    state = post(scorer, shot("blue-1", "green-1"))
    assert (state["phase"], state["to_play"], state["clock"]["elapsed_s"] < 900) == ("timed", "red", True)
    assert hall.log.load(state["game_id"]).game.state == hall.tables[1].stored.game.state


def test_undoing_a_shot_gives_no_time_back(scorer, hall, game):
    post(scorer, shot("blue-1"))
    hall.tables[1].clock.zero_s -= 300
    post(scorer, PASS)
    undo(scorer)
    assert post(scorer, PASS)["clock"]["elapsed_s"] >= 300


def test_rounds_that_were_entered_by_mistake_can_be_left_until_time_is_up(scorer, game):
    timed = {"type": "turn", "colour": "red", "timed": True}
    post(scorer, shot("blue-1"))
    post(scorer, {"type": "turn", "colour": "red", "round": 3})
    assert post(scorer, timed)["phase"] == "timed"
    post(scorer, {"type": "turn", "colour": "red", "round": 3, "time_s": 2000})
    assert post(scorer, timed)["round"] == 3


def an_action(dice, state, note):
    """Its method, path and body. Each has the note where it can be found again."""
    game, last = f"/api/games/{dice.randint(3, state['game_id'])}", state["last_event"]
    winks = dice.sample(["blue-1", "green-1", "red-1", "yellow-1", "red-3"], 2)
    events = [
        PASS,
        shot(*winks),
        shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]),
        {"type": "end"},
        {"type": "end", "position": position(*winks), "whole_mat": False},
        {"type": "turn", "colour": "blue", "round": 5},
        {"type": "result", "score": dice.choice(["5-2", "4.67-2.33"])},
        {"type": "undo", "event": last["event"] if last else 0},
    ]
    return dice.choice(
        [
            *[("POST", EVENTS, event | {"note": note}) for event in events],
            ("POST", f"{TABLE}/games", new_game(note)),
            ("POST", f"{game}/events", {"type": "result", "score": "1*-6*", "note": note}),
            ("POST", f"{game}/confirm", None),
            ("PATCH", game, {"void": dice.random() < 0.5}),
        ]
    )


def new_game(note):
    return {"first": "blue", "match": note, "players": {"blue": "Ann", "green": "Bo"}}


@pytest.mark.parametrize("seed", range(2))
def test_two_scorers_with_repeats_and_lost_replies(scorer, seed):
    dice = random.Random(seed)
    scorer.post("/api/tables/2/games", json=new_game("other"))
    seen = [scorer.post(f"{TABLE}/games", json=new_game("first")).json()] * 2
    sent, acknowledged, refusals = [], {}, set()
    for number in range(120):
        who = dice.randrange(2)
        if sent and dice.random() < 0.3:
            request = dice.choice(sent[-6:])
        else:
            method, path, body = an_action(dice, seen[who], note := f"write {number}")
            game_id = seen[who]["game_id"] if path.startswith(TABLE) else int(path.split("/")[3])
            headers = {"Idempotency-Key": note, "Winkeye-Game": str(game_id)}
            if path.startswith(TABLE) and dice.random() < 0.5:
                headers["If-Match"] = f'"{seen[who]["version"]}"'
            sent.append(request := (method, path, body, headers))
        method, path, body, headers = request
        reply = scorer.request(method, path, json=body, headers=headers)
        if reply.is_success:
            acknowledged[headers["Idempotency-Key"]] = (body or {}, int(headers["Winkeye-Game"]))
        else:
            assert headers["Idempotency-Key"] not in acknowledged
            refusals.add(code(reply))
        if dice.random() < 0.6:  # Otherwise the reply is lost, and the scorer's page is left as it was.
            seen[who] = scorer.get(TABLE).json()
            agreed_result(scorer, seen[who]["game_id"])

    games = scorer.get("/api/games?limit=200").json()["games"]
    found = Counter(
        (event["note"], game["id"])
        for game in games
        for event in scorer.get(f"/api/games/{game['id']}").json()["events"]
        if "note" in event
    )
    assert found == Counter((note, game_id) for note, (body, game_id) in acknowledged.items() if "note" in body)
    begun = [note for note, (body, _) in acknowledged.items() if "match" in body]
    assert sorted(game["match"] for game in games) == sorted([*begun, "first", "other"])
    assert {agreed_result(scorer, game["id"]) for game in games} > {None}
    assert "stale" in refusals
