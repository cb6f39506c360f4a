import pytest

from tests.rules.table import BLUE, GREEN, RED, YELLOW, GameByHand, ids, position
from winkeye.rules.play.events import Author, Correction
from winkeye.rules.play.flags import flags_for_shot
from winkeye.rules.play.state import PlayedShot
from winkeye.rules.pot_out import pot_out_threats
from winkeye.rules.words.commentary import describe

ON_BLUE = position(squops="y1>b3", y1=(50, 0), b3=(55, 0))
STACK = "y1>b3 b3>g3"
PILE = position(squops=STACK, y1=(50, 0), b3=(55, 0), g3=(60, 0))


@pytest.mark.parametrize(
    ("before", "after", "off", "words"),
    [
        (position(), position("b3"), "", "Blue brings in a small wink"),
        (position("b1"), position(squops="g3>b1"), "", "Green squops large blue"),
        (position("b34"), position(squops="g3>b34"), "", "Green squops two blues"),
        (position("b3"), position(squops="b3>g3"), "", "Green slides under blue"),
        (position("r1"), position(potted="r1"), "", "Red pots"),
        (position(), position(potted="r12 g1"), "", "Red pots two and pots green"),
        (position(potted="r12345"), position(potted="r"), "", "Red pots out"),
        (position(potted="g12345"), position(potted="g"), "", "Red pots green; green is potted out"),
        (ON_BLUE, position(y1=(45, 0), b3=(600, 0)), "", "Yellow boondocks blue"),
        (ON_BLUE, position(y1=(20, 0), b3=(55, 0)), "", "Yellow frees blue"),
        (ON_BLUE, position("r1", y1=(90, 0), b3=(55, 0)), "", "Red knocks yellow off blue"),
        (ON_BLUE, position(y1=(45, 0), b3=(890, 0)), "b3", "Yellow sends blue off the mat"),
        (PILE, position(squops=STACK, y1=(80, 0), b3=(85, 0), g3=(90, 0)), "", "Yellow moves a pile"),
        (PILE, position(y1=(0, 80), b3=(120, 0), g3=(90, 90)), "", "Yellow blows up a pile"),
        (position(), position("b1"), "b1", "Blue goes off the mat"),
        (position(b1=(0, 90)), position(b1=(0, 50)), "", "Blue moves a large wink"),
        (position(b1=(0, 90)), position(b1=(0, 90.5)), "", "Blue plays"),
        (position(unseen="b1 g1 b2"), position(potted="b2", squops="b1>g1"), "", "Blue plays"),
        (
            position("g3", squops="b2>g12456 r1>y"),
            position(squops="b1>g3 b2>g12456 r1>y"),
            "",
            "Blue squops green; green and yellow are squopped up",
        ),
    ],
)
def test_a_shot_is_told_in_the_players_words(before, after, off, words):
    colour = {"Blue": BLUE, "Green": GREEN, "Red": RED, "Yellow": YELLOW}[words.split()[0]]
    assert describe(PlayedShot(1, 0, colour, before, after, tuple(ids(off)))) == words


@pytest.mark.parametrize(
    ("before", "after", "off", "kinds"),
    [
        (ON_BLUE, position(y1=(50, 0), b3=(200, 0)), "", ["squopped_wink_moved"]),
        (ON_BLUE, position(y1=(40, 0), b3=(200, 0)), "", []),
        (position(g1=(800, 0)), position(g1=(800, 0), b1=(890, 0)), "b1", ["put_back_too_close"]),
        (position(g1=(760, 0)), position(g1=(760, 0), b1=(890, 0)), "b1", []),
        (position(potted="g1"), position("g1 b1"), "", ["left_the_pot"]),
    ],
)
def test_what_looks_wrong_is_flagged(before, after, off, kinds):
    assert [flag.kind for flag in flags_for_shot(0, before, after, ids(off))] == kinds


def test_missed_frames_are_flagged_and_the_new_view_adopted():
    table = GameByHand()
    state = table.add(Correction, position=position("b1 g1"), by=Author.CAMERA, gap=True)
    assert (state.position, table.flags) == (position("b1 g1"), ["gap"])


def test_a_follow_through_reaches_only_winks_vertically_below():
    assert position(squops="b1>g1 g1>r1").follow_through("blue-1") == ["green-1"]
    assert position(squops="b1>g1 g1>r1 b1>r1").follow_through("blue-1") == ["green-1", "red-1"]


def test_a_colour_threatens_when_all_its_winks_are_potted_or_playable():
    assert pot_out_threats(position("b456", "b123", "r1>g1", unseen="y1")) == [BLUE, RED]
