import pytest

from tests.vision.tracking.stage import MAT, Stage, at_home, calibration
from winkeye.readings.reading import Reading
from winkeye.rules.position import OPENING_POSITION, State
from winkeye.vision.tracking.change import change_since
from winkeye.vision.tracking.eye import Eye
from winkeye.vision.tracking.first_sight import first_sight
from winkeye.vision.tracking.memory import Memory


class Tripod:
    def __init__(self, stage):
        self.stage, self.eye, self.time_s = stage, Eye(calibration(), None, MAT), 0.0
        mosaic = self.look()
        blank = Memory(Reading(OPENING_POSITION), self.eye.calibration, mosaic.in_pot.pot.base_mm)
        self.memory = first_sight(blank, mosaic)

    def change(self):
        change = change_since(self.memory, self.look())
        self.memory = change.after
        return change

    def look(self):
        for _ in range(4):
            self.time_s += 0.2
            self.eye.see(self.stage.frame(), self.time_s, searching=False)
        return self.eye.mosaic


@pytest.fixture
def camera():
    return Tripod(Stage(at_home() | {"blue-1": (100, 60), "green-3": (110, 50), "red-3": (-90, -70)}))


def test_a_heaped_corner_is_taken_to_hold_its_six():
    stage = Stage()
    stage.move("red-1", stage.winks["red-3"])
    assert Tripod(stage).memory.is_home


def test_nothing_changes_on_a_still_mat(camera):
    before = camera.memory.reading
    assert camera.change().after.reading == before


def test_a_wink_that_is_nudged_has_moved(camera):
    camera.stage.move("red-3", (-87, -70))
    change = camera.change()
    assert [change.distance_mm(wink) for wink in change.moved] == [pytest.approx(3, abs=0.5)]


def test_only_the_wink_that_left_a_pile_has_moved(camera):
    camera.stage.move("green-3", (200, 0))
    change = camera.change()
    assert (change.moved, change.position.squops) == ({"green-3"}, ())


def test_a_pile_that_is_moved_whole_keeps_its_order(camera):
    camera.stage.move("blue-1", (160, 100))
    camera.stage.move("green-3", (170, 90))
    change = camera.change()
    assert (change.moved, change.position.follow_through("green-3")) == ({"blue-1", "green-3"}, ["blue-1"])


def test_a_wink_that_plainly_slides_under_another_is_under_it(camera):
    del camera.stage.winks["red-3"]
    camera.stage.winks = {"red-3": (89, 62)} | camera.stage.winks
    assert camera.change().position.wink("red-3").state is State.SQUOPPED


def test_a_covered_wink_that_travels_with_its_cover_is_a_doubt(camera):
    camera.stage.move("blue-1", (-90, -71))
    camera.change()
    camera.stage.move("red-3", (-200, 40))
    camera.stage.move("blue-1", (-200, 40))
    change = camera.change()
    assert change.position.follow_through("blue-1") == ["red-3"]
    assert [doubt.winks for doubt in change.after.reading.doubts] == [("red-3",)]


def test_a_wink_on_the_rim_is_potted(camera):
    camera.stage.move("red-3", None)
    camera.stage.on_rim = "red-3"
    assert camera.change().position.wink("red-3").state is State.POTTED


def test_a_wink_potted_under_a_pale_sleeve_is_found_when_the_sleeve_goes(camera):
    camera.stage.sleeve = (165, 161, 150)
    camera.stage.move("red-3", (-90, -170))
    camera.change()
    camera.stage.hand_mm = (-90, -0.1)
    camera.stage.pot("red-3")
    camera.change()
    camera.stage.hand_mm = None
    assert camera.change().position.wink("red-3").state is State.POTTED


def test_a_moved_pot_moves_no_wink(camera):
    camera.stage.pot_mm = (9, -6)
    camera.memory = camera.memory.measured_from(camera.look().in_pot.pot.base_mm)
    change = camera.change()
    assert not change.moved
    assert change.position.wink("red-3").mm == pytest.approx((-99, -64), abs=1)


def test_a_pair_keeps_its_order_while_a_wink_of_the_lowers_colour_hides_their_overlap(camera):
    camera.stage.move("blue-3", (104, 56))
    camera.change()
    position = camera.change().position
    assert (position.follow_through("green-3"), position.wink("green-3").state) == (["blue-1"], State.SQUOPPED)


@pytest.fixture
def sandwich():
    """A yellow lands on a blue, just over where another yellow lies under it."""
    pile = {"yellow-3": (100, 60), "blue-3": (95, 60)}
    camera = Tripod(Stage({name: mm for name, mm in at_home().items() if name not in pile} | pile))
    for name, mm in (("yellow-4", (-90, -70)), ("yellow-5", (-150, 40))):
        camera.stage.move(name, mm)
        camera.change()
    camera.stage.move("yellow-4", (99, 59))
    return camera


def in_play(change):
    return sorted((wink.colour, wink.state) for wink in change.position.winks if wink.in_play)


SANDWICHED = [("blue", "squopped"), ("yellow", "free"), ("yellow", "free"), ("yellow", "squopped")]


def test_a_wink_that_lands_over_its_like_is_not_taken_for_that_one_come_to_the_top(sandwich):
    change = sandwich.change()
    assert (in_play(change), len(change.moved), change.after.reading.doubts) == (SANDWICHED, 1, ())


def test_a_wink_hidden_under_its_like_stays_there_when_a_third_is_played(sandwich):
    sandwich.change()
    sandwich.stage.move("yellow-5", (-60, 120))
    change = sandwich.change()
    assert (in_play(change), len(change.moved)) == (SANDWICHED, 1)
