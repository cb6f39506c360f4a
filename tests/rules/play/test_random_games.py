import json
import random
from contextlib import suppress
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tests.rules.table import GameByHand, position
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.formats.state_json import history_to_json, state_to_json
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.events import Amend, Correction, Decision, End, Pause, Ruling, SetTurn, Tick, Undo
from winkeye.rules.play.game import replay
from winkeye.rules.position import Position, Squop, State

COLOURS = list(Colour)
# Few winks are left to play in most of these, so that squopping up and potting out are common.
OPENINGS = [position(), position("b56 g56 r56 y56", "b1234 g1234 r1234 y1234"), position("b r g6 y6", "g12345 y12345")]


def shoot(table, dice, potting, colour=None):
    """A wink leaves wherever it was, for the pot, the top of some others or an empty place."""
    winks, squops = table.state.position.winks, table.state.position.squops
    unpotted = [wink for wink in winks if wink.state is not State.POTTED]
    if not unpotted:
        return
    played = dice.choice([wink for wink in unpotted if wink.colour is table.state.to_play] or unpotted)
    potted = dice.random() < potting
    now = replace(played, state=State.POTTED if potted else State.FREE, mm=(dice.randrange(400), 0))
    squops = [squop for squop in squops if played.id not in (squop.over, squop.under)]
    squops += [Squop(played.id, wink.id) for wink in unpotted if wink is not played and dice.random() < 0.3]
    after = Position.of([now if wink is played else wink for wink in winks], squops)
    off = played.id[0] + played.id[-1] if not potted and dice.random() < 0.1 else ""
    table.shot(after, off, colour=colour)


def interfere(table, dice):
    earlier = dice.randrange(table.game.event_count)
    kind, fields = dice.choice(
        [
            *[(Undo, {"event": earlier})] * 4,
            (Amend, {"event": earlier, "colour": dice.choice(COLOURS)}),
            (Ruling, {"event": earlier, "decision": dice.choice(list(Decision))}),
            (SetTurn, {"colour": dice.choice(COLOURS)}),
            (Tick, {"at": table.game.time_s + 700}),
            (Pause, {}),
        ]
    )
    with suppress(WinkeyeError):  # Not every event can be amended or ruled on.
        table.add(kind, **fields)


@st.composite
def tables(draw):
    dice = random.Random(draw(st.integers(0, 10**6)))
    table = GameByHand(draw(st.sampled_from(Colour)), draw(st.sampled_from(Mode)))
    table.add(Correction, position=dice.choice(OPENINGS))
    potting = dice.choice([0, 0.1, 0.6])
    for _ in range(dice.randrange(60)):
        roll = dice.random()
        if roll < 0.2:
            interfere(table, dice)
        elif roll < 0.3:
            table.passes()
        else:
            shoot(table, dice, potting, colour=dice.choice(COLOURS) if roll > 0.95 else None)
    return table


@given(tables())
def test_points_always_add_to_seven(table):
    assert table.add(End).score is not None
    for state in (step.state for step in table.game.history() if step.state.phase != "pot_out"):
        assert sum(state.points.values()) == state.score.blue_red + state.score.green_yellow == 7


@given(tables(), st.integers(0, 10**6))
def test_a_game_ends_once_time_is_up_unless_a_colour_has_potted_out(table, seed):
    dice = random.Random(seed)
    table.shot()
    table.add(Tick, at=table.game.time_s + 1500)
    for _ in range(6 * 4 + 20):  # Six rounds, and an extra shot for each wink that can be potted without a pot-out.
        shoot(table, dice, potting=0.05)
    assert table.state.is_over or table.state.position.potted_out


@given(tables())
def test_the_colour_to_play_has_something_to_play(table):
    for state in (step.state for step in table.game.history() if step.state.phase in ("timed", "rounds")):
        assert state.turn.nominating or state.position.can_play(state.to_play)


@given(tables(), st.integers(0, 10**6))
def test_undo_restores_the_state_before(table, seed):
    dice, before, count = random.Random(seed), table.state, table.game.event_count
    if seed % 2:
        interfere(table, dice)
    if table.game.event_count == count:
        table.shot(dice.choice(OPENINGS))
    assert table.add(Undo, event=count) == before


@given(tables())
def test_a_record_survives_json_and_replays_to_the_same_game(table):
    record = record_from_json(json.loads(json.dumps(record_to_json(table.game.record))))
    assert record == table.game.record
    game = replay(record)
    assert state_to_json(game.state) == state_to_json(table.state)
    assert history_to_json(game) == history_to_json(table.game)
