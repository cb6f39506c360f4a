"""Every render and photograph beside the checkout, by the grader that comes with them."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest

import winkeye
from benchmarks.kit.grading import grade

pytestmark = pytest.mark.slow


def graded(shared, paths, **options):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        readings = pool.map(partial(winkeye.read_photo, **options), paths)
        return grade(shared, map(winkeye.reading_to_json, readings, map(str, paths)))


@pytest.fixture(scope="module")
def renders(shared):
    return graded(shared, sorted((shared / "scenes").glob("*.jpg")))


@pytest.mark.parametrize(
    ("tier", "found", "squop_f1", "exact"),
    [
        ("4k", 0.99, 0.96, 0.9),
        ("1080p", 0.985, 0.96, 0.8),
        ("phone", 0.985, 0.96, 0.85),
        ("club", 0.98, 0.97, 0.75),
        ("hard", 0.96, 0.88, 0.75),
        ("closeup", 0.99, 0.95, 0),
    ],
)
def test_each_tier_of_renders_is_read_well(renders, tier, found, squop_f1, exact):
    assert renders[tier]["winks_found"] >= found
    assert renders[tier]["squop_f1"] >= squop_f1
    assert renders[tier]["exact"] >= exact * renders[tier]["readable"]


def test_no_render_is_certain_and_wrong_and_most_plain_ones_are_certain(renders):
    total = renders["all"]
    assert total["sure_wrong"] == 0
    assert total["sure_right"] >= 0.75 * total["plain"]
    assert total["right"] >= 0.65 * total["whole"]
    assert total["in_range"] >= 0.95 * total["whole"]
    assert total["phantoms"] <= 6
    assert total["mm_median"] <= 0.7


def test_photographs_of_counters_and_chips_are_read(shared):
    real = graded(shared, sorted((shared / "real").glob("*.png")), px_per_mm=2, any_set=True)["real"]
    assert real["winks_found"] >= 0.95
    assert real["squop_f1"] >= 0.85
    assert real["phantoms"] <= 2


def test_photographs_by_webcam_are_read(shared):
    real = graded(shared, sorted((shared / "real" / "webcam").glob("*.png")), px_per_mm=2, any_set=True)["real"]
    assert real["winks_found"] >= 0.95
    assert real["phantoms"] <= 2


def test_photos_in_a_hall_are_read_or_doubted(shared):
    hall = graded(shared, sorted((shared / "hall").glob("*.jpg")))["hall"]
    assert hall["sure_wrong"] == 0
    assert hall["winks_found"] >= 0.97
    assert hall["squop_f1"] >= 0.86
    assert hall["in_range"] >= 21


def test_pictures_of_other_things_are_refused(shared):
    others = [path for path in (shared / "formats").iterdir() if path.suffix != ".mp4"]
    for path in (shared / "real" / "no-game.jpg", shared / "real" / "no-pot.jpg", *others):
        with pytest.raises(winkeye.WinkeyeError) as refusal:
            winkeye.read_photo(path)
        assert refusal.value.code == "no_mat", path.name
