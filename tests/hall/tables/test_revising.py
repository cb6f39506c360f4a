"""A ruling, a correction or an answer gives the game that would have been entered rightly at first."""

import random
from dataclasses import replace
from functools import reduce

import pytest

from tests.rules.table import BLUE, GREEN, RED, position
from winkeye.hall.tables.actions import answers_given, entering, last_action, taking_back_answer
from winkeye.hall.tables.revising import answering
from winkeye.readings.open_doubts import reading_after
from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.state_json import state_to_json
from winkeye.rules.play.events import Amend, Correction, Decision, Pass, Ruling, Shot, Undo
from winkeye.rules.play.game import Game
from winkeye.rules.position import OPENING_POSITION, Position, Squop, State


def played(*events):
    return reduce(Game.after, events, Game.new(first=BLUE))


def entered(game, event):
    return reduce(Game.after, entering(game, event), game)


def after_move(before, wink_id, mm, onto=None):
    """With no place, it is potted."""
    now = replace(before.wink(wink_id), state=State.FREE if mm else State.POTTED, mm=mm, seen=True)
    squops = [squop for squop in before.squops if wink_id not in (squop.over, squop.under)]
    winks = (now if wink.id == wink_id else wink for wink in before.winks)
    return Position.of(winks, [*squops, *([Squop(wink_id, onto)] if onto else [])])


def game_of(script, name_colours=True):
    """Each line is a kind of event, a colour and a move."""
    game = Game.new(first=BLUE)
    for kind, colour, move in script:
        fields = {"position": after_move(game.state.position, *move)} if move else {}
        if kind is not Correction:
            fields["colour"] = colour if name_colours else None
        game = game.after(kind(time_s=0, **fields))
    return game


def random_script(dice):
    script = []
    for count in range(dice.randrange(4, 16)):
        state = game_of(script).state
        kind = dice.choices([Shot, Pass, Correction], [6, 2, 1])[0] if script else Shot
        wink = dice.choice([each for each in state.position.winks_of(state.to_play) if each.state is not State.POTTED])
        targets = [each.id for each in state.position.winks if each.in_play and each is not wink]
        mm = None if dice.random() < 0.15 else (50.0 + 30 * count, 50.0)
        onto = dice.choice(targets) if targets and mm and dice.random() < 0.4 else None
        script.append((kind, state.to_play, None if kind is Pass else (wink.id, mm, onto)))
    return script


def essence(game):
    """All but the numbering of events."""
    state = state_to_json(game.state)
    state["position"]["squops"].sort(key=str)
    return {name: value for name, value in state.items() if name not in ("last_shot", "flags")}


def colours(game):
    turns = (step for step in game.history() if isinstance(step.event, Shot | Pass))
    return [step.event.colour or step.before.to_play for step in turns]


@pytest.mark.parametrize("seed", range(60))
def test_revising_any_shot_gives_the_game_that_was_entered_rightly_and_undo_restores_it(seed):
    dice = random.Random(seed)
    script = random_script(dice)
    game = game_of(script, name_colours=False)
    # A wink that a later one lands on was evidently there, so its shot can't be taken away.
    landed_on = {move[2] for _, _, move in script if move}
    index = dice.choice([n for n, line in enumerate(script) if line[0] is Shot and line[2][0] not in landed_on] or [0])
    _, colour, (wink_id, *_) = script[index]
    right = list(script)
    if seed % 3 == 0 or wink_id in landed_on:
        right[index] = (Shot, other := dice.choice(list(Colour)), script[index][2])
        revision = Amend(time_s=0, event=index, colour=other)
    elif seed % 3 == 1:
        del right[index]
        revision = Ruling(time_s=0, event=index, decision=Decision.REPLAY)
    else:
        right[index] = (Shot, colour, (wink_id, dice.choice([None, (-200.0, 90.0)])))
        revision = Amend(time_s=0, event=index, position=game_of(right[: index + 1]).state.position)

    revised, expected = entered(game, revision), game_of(right)
    assert colours(revised) == colours(expected)
    assert essence(revised) | {"clock": None} == essence(expected) | {"clock": None}
    assert last_action(revised).index == game.event_count

    undone = entered(revised, Undo(time_s=0, event=game.event_count))
    assert essence(undone) == essence(game)
    assert essence(entered(undone, Undo(time_s=0, event=revised.event_count))) == essence(revised)


def test_a_wink_that_proves_not_to_have_been_played_costs_no_shot():
    game = played(Shot(time_s=0, position=position("b1"), off_mat=("blue-1",)))
    assert not entered(game, Amend(time_s=0, event=0, position=OPENING_POSITION)).state.turn.losing_a_shot


def test_nobody_passes_in_a_void_game():
    game = played()
    with pytest.raises(WinkeyeError, match="void"):
        entering(Game(replace(game.heading, void=True)), Pass(time_s=0))


CLOSE_CALL = Doubt(
    DoubtKind.CLOSE_CALL,
    ("green-1", "blue-1"),
    "Is green on blue?",
    (Choice((Answer("No", apart=(("green-1", "blue-1"),)), Answer("Yes", squops=(Squop("green-1", "blue-1"),)))),),
)


@pytest.fixture
def in_doubt():
    """The question arises at the second shot, and lasts until green moves off at the fifth."""
    pair = {"b1": (100, 0), "g1": (121, 0)}
    return played(
        Shot(time_s=0, position=position(b1=(100, 0))),
        Shot(time_s=0, position=position(**pair), doubts=(CLOSE_CALL,)),
        Shot(time_s=0, position=position("r1", **pair), doubts=(CLOSE_CALL,)),
        Shot(time_s=0, position=position("r1 y1", **pair), doubts=(CLOSE_CALL,)),
        Shot(time_s=0, colour=GREEN, position=position("r1 y1", b1=(100, 0), g1=(300, 0))),
    )


@pytest.mark.parametrize("event", [1, 2, 3])
@pytest.mark.parametrize(("pick", "blues"), [(0, [1, 1, 1, 1, 1]), (1, [1, 0, 0, 0, 1])])
def test_one_answer_settles_every_shot_that_the_question_was_open_for(in_doubt, event, pick, blues):
    game = reduce(Game.after, answering(in_doubt, 0, [pick], event), in_doubt)
    assert [step.state.tiddlies[BLUE] for step in game.history()] == blues
    assert not any(reading_after(game, step).doubts for step in game.history())


def test_an_answer_that_is_taken_back_opens_the_question_at_every_shot_again(in_doubt):
    game = Game(in_doubt.heading, in_doubt.last_step.previous)
    game = reduce(Game.after, answering(game, 0, [1]), game)
    [answer] = answers_given(game)
    game = reduce(Game.after, taking_back_answer(game, answer.index), game)
    assert [len(reading_after(game, step).doubts) for step in game.history()] == [0, 1, 1, 1]


def test_a_correction_stops_at_a_later_shot_that_lands_on_the_wink():
    game = played(
        Shot(time_s=0, position=position(b1=(100, 0))),
        Pass(time_s=0),
        Shot(time_s=0, colour=RED, position=position(squops="r1>b1", b1=(100, 0), r1=(105, 0))),
    )
    revised = entered(game, Amend(time_s=0, event=0, position=position(b1=(300, 0))))
    assert revised.state.position == game.state.position
