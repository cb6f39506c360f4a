"""Every render and photograph beside the checkout, by the grader that comes with them."""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest

import winkeye
from benchmarks.kit.grading import grade

pytestmark = pytest.mark.slow


def read_all(paths, **options):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        readings = pool.map(partial(winkeye.read_photo, **options), paths)
        return list(map(winkeye.reading_to_json, readings, map(str, paths)))


def graded(shared, paths, **options):
    return grade(shared, read_all(paths, **options))


@pytest.fixture(scope="module")
def readings(shared):
    return {folder: read_all(sorted((shared / folder).glob("*.jpg"))) for folder in ("scenes", "hall")}


@pytest.fixture(scope="module")
def renders(shared, readings):
    return grade(shared, readings["scenes"])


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


def test_a_wink_is_found_under_its_like_which_could_be_stretched_over_it(shared):
    figures = graded(shared, [shared / "scenes" / "closeup-06.jpg"])["all"]
    assert (figures["winks_found"], figures["phantoms"]) == (1, 0)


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


def test_photos_in_a_hall_are_read_or_doubted(shared, readings):
    hall = grade(shared, readings["hall"])["hall"]
    assert hall["sure_wrong"] == 0
    assert hall["winks_found"] >= 0.97
    assert hall["squop_f1"] >= 0.86
    assert hall["in_range"] >= 21


@pytest.mark.parametrize(("folder", "settled"), [("scenes", 66), ("hall", 20)])
def test_true_answers_never_end_in_a_wrong_count_and_mostly_settle_the_score(shared, readings, folder, settled):
    lines = "\n".join(map(json.dumps, readings[folder]))
    command = [sys.executable, "-B", shared / "answer.py"]
    outcome = json.loads(subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout)
    assert outcome["misled"] == 0
    assert outcome["settled"] >= settled


def test_pictures_of_other_things_are_refused(shared):
    others = [path for path in (shared / "formats").iterdir() if path.suffix != ".mp4"]
    for path in (shared / "real" / "no-game.jpg", shared / "real" / "no-pot.jpg", *others):
        with pytest.raises(winkeye.WinkeyeError) as refusal:
            winkeye.read_photo(path)
        assert refusal.value.code == "no_mat", path.name
