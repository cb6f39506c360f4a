"""Every render and photograph beside the checkout, by the grader that comes with them.

Each floor is a round figure that we would accept from any set of its kind. docs/figures.md has today's.
"""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

import pytest

import winkeye
from benchmarks.kit.grading import grade
from winkeye.rules.equipment import WINK_THICKNESS_MM

pytestmark = pytest.mark.slow

FOLDERS = ["scenes", "hall", "night"]


def read_all(paths, **options):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        readings = pool.map(partial(winkeye.read_photo, **options), paths)
        return list(map(winkeye.reading_to_json, readings, map(str, paths)))


@pytest.fixture(scope="module")
def readings(shared):
    return cache(lambda folder: read_all(sorted((shared / folder).glob("*.jpg"))))


@pytest.fixture(scope="module")
def figures(shared, readings):
    """By folder, and then by tier or as "all"."""
    return cache(lambda folder: grade(shared, readings(folder)))


@pytest.fixture(scope="module")
def answered(shared, readings):
    @cache
    def outcome(folder):
        lines = "\n".join(map(json.dumps, readings(folder)))
        command = [sys.executable, "-B", shared / "answer.py"]
        return json.loads(subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout)

    return outcome


@pytest.mark.parametrize("tier", ["4k", "1080p", "phone", "club", "closeup"])
def test_a_clear_picture_is_read_nearly_whole(figures, tier):
    clear = figures("scenes")[tier]
    assert clear["winks_found"] >= 0.98
    assert clear["squop_f1"] >= 0.95
    assert clear["phantoms"] <= clear["photos"] / 4


@pytest.mark.parametrize(("folder", "tier"), [("scenes", "hard"), ("hall", "hall"), ("night", "night")])
def test_a_troubled_picture_is_mostly_read(figures, folder, tier):
    troubled = figures(folder)[tier]
    assert troubled["winks_found"] >= 0.95
    assert troubled["squop_f1"] >= 0.85
    assert troubled["phantoms"] <= troubled["photos"] / 2


@pytest.mark.parametrize("tier", ["4k", "1080p", "phone", "club"])
def test_a_clear_picture_that_hides_no_wink_is_mostly_counted_right_unasked(figures, tier):
    clear = figures("scenes")[tier]
    assert clear["exact"] >= 0.75 * clear["readable"] > 0


def test_a_picture_that_shows_every_wink_plainly_is_mostly_certain(figures):
    total = figures("scenes")["all"]
    assert total["sure_right"] >= 0.75 * total["plain"] > 0


@pytest.mark.parametrize("folder", FOLDERS)
class TestAnySet:
    def test_no_photo_is_refused(self, figures, folder):
        assert figures(folder)["all"]["refused"] == 0

    def test_no_photo_is_certain_and_wrong(self, figures, folder):
        assert figures(folder)["all"]["sure_wrong"] == 0

    def test_the_ranges_hold_the_truth_nine_times_in_ten(self, figures, folder):
        total = figures(folder)["all"]
        assert total["in_range"] >= 0.9 * total["whole"] > 0

    def test_a_wink_is_placed_to_within_its_thickness(self, figures, folder):
        assert figures(folder)["all"]["mm_median"] <= WINK_THICKNESS_MM

    def test_true_answers_never_end_in_a_wrong_count(self, answered, folder):
        assert answered(folder)["misled"] == 0

    def test_three_true_answers_mostly_settle_the_score(self, answered, folder):
        outcome = answered(folder)
        assert outcome["settled"] >= 0.75 * outcome["photos"] > 0


def photographs(shared, folder):
    return grade(shared, read_all(sorted((shared / folder).glob("*.png")), px_per_mm=2, any_set=True))["real"]


def test_photographs_of_counters_and_chips_are_read(shared):
    real = photographs(shared, "real")
    assert real["winks_found"] >= 0.95
    assert real["squop_f1"] >= 0.85
    assert real["phantoms"] <= real["photos"] / 2


def test_photographs_by_webcam_are_read(shared):
    real = photographs(shared, "real/webcam")
    assert real["winks_found"] >= 0.95
    assert real["phantoms"] <= real["photos"]


def test_pictures_of_other_things_are_refused(shared):
    others = [path for path in (shared / "formats").iterdir() if path.suffix != ".mp4"]
    for path in (shared / "real" / "no-game.jpg", shared / "real" / "no-pot.jpg", *others):
        with pytest.raises(winkeye.WinkeyeError) as refusal:
            winkeye.read_photo(path)
        assert refusal.value.code == "no_mat", path.name
