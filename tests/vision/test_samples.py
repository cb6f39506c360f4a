"""The renders that come with the project, so that accuracy is checked in a bare clone too."""

import json
from dataclasses import replace

import numpy as np
import pytest

from tests.vision.heaps import large, small, with_the_rest
from winkeye.calibration.whole_mat.corners import corners_px
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.position import State
from winkeye.vision import pipeline
from winkeye.vision.decode import decode_photo
from winkeye.vision.mat import inspection
from winkeye.vision.pipeline import Options, read_image, read_photo


def truth_of(samples, name):
    return json.loads((samples / f"{name}.json").read_bytes())


def holds(reading, truth):
    return all(low <= truth["tiddlies"][colour] <= high for colour, (low, high) in reading.tiddly_range.items())


def with_the_pot_told(reading, truth):
    """The pot's card has a choice for each colour, in their order, and answers labelled by their counts."""
    potted = [wink["colour"] for wink in truth["winks"] if wink["state"] == "potted"]
    labels = ([answer.label for answer in choice.answers] for choice in reading.doubts[0].choices)
    return reading.settled(0, [each.index(str(potted.count(c))) for c, each in zip(Colour, labels, strict=True)])


@pytest.mark.parametrize("name", ["hidden-in-pot", "phone"])
def test_a_pot_that_hides_winks_is_asked_about_first_and_its_answer_gives_the_counts(samples, name):
    reading, truth = read_photo(samples / f"{name}.jpg", name).reading, truth_of(samples, name)
    assert not reading.certain
    assert holds(reading, truth)
    assert reading.doubts[0].kind == "pot"
    assert with_the_pot_told(reading, truth).tiddlies == truth["tiddlies"]


def test_a_close_up_asks_about_its_pot_and_once_about_the_rest_and_then_has_a_certain_score(samples):
    reading, truth = read_photo(samples / "close-up.jpg", "close-up").reading, truth_of(samples, "close-up")
    assert not reading.certain
    assert holds(reading, truth)
    assert reading.doubts[0].kind == "pot"
    reading = with_the_pot_told(reading, truth)
    assert holds(reading, truth)
    [rest] = [doubt for doubt in reading.doubts if doubt.kind == "out_of_view"]
    assert 0 < len(rest.choices) <= len(Colour)
    while reading.doubts:
        reading = reading.settled(0, [0] * len(reading.doubts[0].choices))
    assert reading.certain


def test_a_view_from_the_side_with_both_ends_cut_off_is_read(samples):
    image, truth = decode_photo(samples / "phone.jpg", "phone"), truth_of(samples, "phone")
    cut = image.shape[1] // 4
    reading = read_image(np.ascontiguousarray(image[:, cut:-cut]), "middle").reading
    seen = [wink for wink in reading.position.winks if wink.seen and wink.in_play]
    due = [w for w in truth["winks"] if w["state"] in ("free", "squopped") and cut < w["pixel"][0] < 3 * cut]
    assert len(seen) >= len(due) - 1
    assert holds(reading, truth)


def test_a_dark_picture_is_refused_though_its_corners_are_given():
    drawing = with_the_rest([])
    with pytest.raises(WinkeyeError, match="No game found"):
        read_image(drawing.photo() // 60, "dark", Options(corners_px=corners_px(drawing.calibration).tolist()))


def test_tapped_corners_widen_the_doubt_at_the_baselines():
    drawing = with_the_rest([small("green", 245, 90)])
    tapped = replace(drawing.calibration, corner_error_mm=25.0)
    assert drawing.read().tiddly_range["green"] == (1, 1)
    assert read_image(drawing.photo(), "tapped", Options(tapped)).reading.tiddly_range["green"] == (0, 1)


def test_a_pile_that_there_is_no_time_to_search_is_left_in_doubt(monkeypatch):
    drawing = with_the_rest([large("blue", 80, 20), small("green", 92, 24)])
    monkeypatch.setattr(pipeline, "Effort", lambda effort=pipeline.Effort: effort(0))
    assert drawing.read().tiddly_range["blue"][1] >= 1


def test_winks_that_there_is_no_time_to_inspect_are_not_taken_for_potted(monkeypatch):
    monkeypatch.setattr(inspection, "MOST_INSPECTED_MM2", 40_000.0)
    reading = with_the_rest([small("green", 70, 30), small("red", -80, -20)]).read()
    assert not reading.certain
    assert State.POTTED not in {wink.state for wink in reading.position.winks}
