"""A rehearsal's steps pass on a render, and fail with the right cause on a poor picture."""

from dataclasses import replace

import cv2
import pytest

from tests.rules.table import RED, position
from winkeye.recorder.live.rehearsal import Cause, Drill, outcome_of
from winkeye.recorder.live.setup import Setup
from winkeye.recorder.live.stills import Still, read_still
from winkeye.recorder.watching.outputs import Check

GOOD = Still((1920, 1080), px_per_mm=1.0, felt_level=180, blur_mm=0.8, position=position("b1 g1 r1 y1"))


def still_of(samples, name, change=lambda image: image):
    return read_still(cv2.imencode(".jpg", change(cv2.imread(str(samples / name))))[1].tobytes(), Setup())


def test_the_steps_that_a_render_shows_pass(samples):
    still = still_of(samples, "hidden-in-pot.jpg")
    causes = [outcome_of(drill, still, ()).cause for drill in Drill]
    assert causes == [None, None, None, Cause.NOT_DONE]


def test_a_pot_in_a_winks_colour_is_blamed_for_a_pot_that_is_not_seen(samples):
    assert outcome_of(Drill.POT, still_of(samples, "overhead-1080p.jpg"), ()).cause is Cause.POT_COLOUR


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda image: image // 5, Cause.LIGHT),
        (lambda image: image // 60, Cause.LIGHT),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 2.5), Cause.FOCUS),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 9), Cause.FOCUS),
        (lambda image: cv2.resize(image, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA), Cause.HEIGHT),
    ],
)
def test_a_poor_picture_fails_with_its_cause(samples, change, cause):
    assert outcome_of(Drill.BRING_IN, still_of(samples, "overhead-1080p.jpg", change), ()).cause is cause


@pytest.mark.parametrize(
    ("drill", "still", "cause"),
    [
        (Drill.BRING_IN, GOOD, None),
        (Drill.BRING_IN, replace(GOOD, position=position("b1 g1 r1")), Cause.NOT_DONE),
        (Drill.SQUOP, replace(GOOD, covered_share=0.1), Cause.COVERED),
        (Drill.POT, replace(GOOD, pot_colour=RED), Cause.POT_COLOUR),
        (Drill.POT, replace(GOOD, position=None), Cause.NO_MAT),
        (Drill.LEAN, replace(GOOD, covered_share=0.1, felt_level=40), None),
    ],
)
def test_a_step_fails_for_its_likeliest_cause(drill, still, cause):
    assert outcome_of(drill, still, ()).cause is cause


def test_the_verdict_on_the_set_up_can_fail_a_step():
    assert outcome_of(Drill.BRING_IN, GOOD, [Check("glare", False, "")]).cause is Cause.GLARE
