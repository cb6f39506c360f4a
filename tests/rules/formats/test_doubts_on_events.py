from dataclasses import replace

import pytest

from winkeye import Colour, Doubt, DoubtKind, Game, Mode, event_from_json, event_to_json
from winkeye.rules.play.events import Amend


def shot(**fields):
    return {"type": "shot", "time_s": 1.0, "position": {"winks": [], "squops": []}, **fields}


def doubt(kind):
    return {"kind": kind, "winks": ["red-1"], "message": "Where?", "choices": [], "changes_score": True}


def test_an_events_doubts_are_typed_and_are_still_among_its_extras():
    event = event_from_json(shot(doubts=[doubt("hidden")], whole_mat=False, confirmed=True))
    assert (event.doubts[0].kind is DoubtKind.HIDDEN, event.whole_mat, event.confirmed) == (True, False, True)
    assert event.extras == {"doubts": [doubt("hidden")], "whole_mat": False, "confirmed": True}


@pytest.mark.parametrize("fields", [{"doubts": [doubt("Dog on mat")]}, {"doubts": "many"}, {"confirmed": "by Ann"}])
def test_another_programs_doubts_are_written_back_as_they_came(fields):
    assert event_to_json(event_from_json(shot(**fields))) == shot(**fields)


def test_doubts_that_are_passed_as_extras_are_written():
    event = replace(event_from_json(shot(doubts=[doubt("pot")])), extras={"doubts": []})
    assert event_to_json(event) == shot(doubts=[])


def test_an_amend_replaces_doubts_that_came_as_json():
    game = Game.new(Mode.PAIRS, Colour.BLUE).after(event_from_json(shot(doubts=[doubt("pot")], whole_mat=False)))
    [step] = game.after(Amend(time_s=2, event=0, doubts=(Doubt(DoubtKind.FINAL, (), "Over?"),))).history()
    written = event_to_json(step.event)
    assert ([each["kind"] for each in written["doubts"]], written["whole_mat"]) == (["final"], False)
