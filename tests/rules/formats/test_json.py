import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import EVENT_TYPES, event_from_json, event_to_json
from winkeye.rules.formats.position_json import position_from_json, position_to_json
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.formats.state_json import history_to_json, state_to_json
from winkeye.rules.play.game import replay


def wink(wink_id="blue-1", state="free", **more):
    return {"id": wink_id, "state": state, **more}


def record(*events, **more):
    return {"format": 1, "mode": "pairs", "first": "blue", "events": list(events), **more}


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


BLUE_ON_RED = {"over": "blue-1", "under": "red-1"}
PILE = {"winks": [wink(mm=[1, 2]), wink("red-1", "squopped")], "squops": [BLUE_ON_RED]}
SHOT = {"type": "shot", "time_s": 1, "position": PILE}
EVERY_TYPE = record(
    {"type": "start", "time_s": 0, "first": "blue"},
    SHOT | {"off_mat": ["red-1"], "played_s": 0.5, "doubts": [{"kind": "close_call"}], "picture": None},
    {"type": "pass", "time_s": 2},
    {"type": "pause", "time_s": 3},
    {"type": "resume", "time_s": 4},
    {"type": "tick", "time_s": 5},
    {"type": "correction", "time_s": 6, "position": PILE, "by": "camera", "gap": True},
    {"type": "turn", "time_s": 7, "colour": "red", "round": 0},
    {"type": "call", "time_s": 8, **BLUE_ON_RED, "squopped": False},
    {"type": "end", "time_s": 9, "finishing_order": ["green", ["red", "blue"]]},
    {"type": "result", "time_s": 10, "score": "6*-1*"},
    {"type": "amend", "event": 1, "off_mat": []},
    {"type": "undo", "event": 2},
    {"type": "ruling", "event": 1, "decision": "accept"},
    players={"blue": "A", "green": "B"},
    match="Final",
    table=3,
)


def test_an_id_and_a_state_make_a_whole_wink():
    assert position_to_json(position_from_json({"winks": [wink("Green-3", " Potted")], "source": "x"})) == {
        "winks": [wink("green-3", "potted", colour="green", size="small", seen=True, mm=None, pixel=None)],
        "squops": [],
    }


def test_any_set_takes_any_unique_ids():
    data = {"winks": [wink("blue-9", colour="blue", size="large")]}
    assert position_from_json(data, any_set=True).winks[0].size == "large"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "Give an object"),
        ({}, "field winks: missing"),
        ({"winks": [wink("blue-7")]}, r"winks\[0\].id"),
        ({"winks": [wink(), wink()]}, "listed twice"),
        ({"winks": [wink(state="lost")]}, "one of free, squopped"),
        ({"winks": [wink(size="small")]}, "blue-1 is large"),
        ({"winks": [wink(mm=[math.nan, 0])]}, r"mm\[0\]: found NaN"),
        ({"winks": [wink(mm=[1, 2, 3])]}, "two numbers"),
        ({"winks": [wink(state="squopped")]}, "no wink is over it"),
        (PILE | {"winks": [wink(), wink("red-1")]}, "red-1 is free, but blue-1 is over it"),
        (PILE | {"winks": [wink(), wink("red-1", "potted")]}, "red-1 is potted"),
        (PILE | {"winks": [wink()]}, r"squops\[0\].under"),
        (PILE | {"squops": [{"over": "red-1", "under": "red-1"}]}, "itself"),
        (PILE | {"squops": [BLUE_ON_RED, {"over": "red-1", "under": "blue-1"}]}, "each over the other"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(data, message):
    with pytest.raises(WinkeyeError, match=message) as error:
        position_from_json(data)
    assert error.value.code == "bad_position"


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ("shot", ": found"),
        (SHOT | {"type": "squidge"}, ", field type"),
        (SHOT | {"colour": "pink"}, ", field colour"),
        (SHOT | {"position": None}, ", field position: missing"),
        (SHOT | {"position": {"winks": [wink(state=3)]}}, r", field position.winks\[0\].state"),
        (SHOT | {"off_mat": ["green-9"]}, r", field off_mat\[0\]"),
        (SHOT | {"off_mat": ["blue-1"], "position": {"winks": [wink(state="potted")]}}, ", field off_mat"),
        *((SHOT | {"time_s": time_s}, ", field time_s") for time_s in (None, True, "1", -1, 0.5, math.inf, 10**5000)),
        (SHOT | {"note": math.nan}, ", field note"),
        (SHOT | {"note": "\ud800"}, ", field note"),
        (SHOT | {"note": nested(5000)}, ", field note.*nested"),
        ({"type": "undo", "event": 1}, ", field event"),
        ({"type": "undo", "event": 0.5}, ", field event"),
        ({"type": "amend", "event": 0}, ": this amend changes nothing"),
        ({"type": "turn", "time_s": 2, "colour": "red", "round": 6}, ", field round"),
        ({"type": "result", "time_s": 2, "score": "5-3"}, ", field score"),
        ({"type": "end", "time_s": 2, "finishing_order": ["red", "red"]}, ", field finishing_order"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_event_is_named_with_its_field(event, message):
    with pytest.raises(WinkeyeError, match=f"^Event 1{message}"):
        replay(record_from_json(record(SHOT, event)))


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(WinkeyeError, match="Upgrade"):
        record_from_json({"format": 4})


def test_an_old_records_own_use_of_a_later_name_is_kept_and_changes_nothing():
    again = record_from_json(record_to_json(record_from_json(record(void=True, limit_s=60))))
    assert not again.void
    assert again.limit_s is None
    assert again.extras == {"format_1_void": True, "format_1_limit_s": 60}


def test_every_type_of_event_and_every_unknown_field_survives_a_round_trip():
    read = record_from_json(EVERY_TYPE)
    written = json.loads(json.dumps(record_to_json(replay(read).record)))
    assert {event.type for event in read.events} == set(EVENT_TYPES)
    assert record_from_json(written) == read
    assert (written["table"], written["events"][1]["doubts"]) == (3, [{"kind": "close_call"}])


def test_an_event_with_no_time_takes_the_one_offered():
    assert event_to_json(event_from_json({"type": "Pass"}, time_s=4.0)) == {"type": "pass", "time_s": 4.0}


def test_winks_left_out_of_a_shots_position_are_unplayed():
    counts = state_to_json(replay(record_from_json(record(SHOT))).state)["counts"]
    assert counts["red"] == {"free": 0, "squopped": 1, "potted": 0, "unplayed": 5, "unseen": 0}


def places(value):
    """Every container in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@given(ANYTHING, st.integers(0, 9))
def test_any_value_in_any_field_is_read_or_refused_clearly(value, start):
    data = json.loads(json.dumps(EVERY_TYPE))
    for container, key in list(places(data))[start::10]:
        kept, container[key] = container[key], value
        try:
            game = replay(record_from_json(data))
        except WinkeyeError as error:
            assert error.message.startswith(("Event ", "The record"))
        else:
            written = [record_to_json(game.record), state_to_json(game.state), history_to_json(game)]
            assert json.loads(json.dumps(written, allow_nan=False)) == written
        container[key] = kept
