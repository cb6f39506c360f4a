import pytest

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.entry_list import read_entry_list
from winkeye.rules.tournaments.tournament import doubled

PAIRS = (("Ann A", "Bo B"), ("Zoë C", "Di O'D"))
HANDICAPS = {"Ann A": 2, "Bo B": 5, "Zoë C": 0, "Di O'D": 3.5}


@pytest.mark.parametrize(
    "text",
    [
        "Ann A & Bo B\nZoë C and Di O’D",
        "\ufeff1. Ann A/Bo B\r\n\r\n2)  Zoe\u0308\u00a0C + Di O’D \r\n",
        "Ann A, Bo B\nZoë C, Di O’D\n",
        "1\tAnn A\tBo B\n2\tZoë C\tDi O’D",
        "Spring Pairs;;\n;;\nPair;Player 1;Player 2\n1;Ann A;Bo B\n;;\n2;Zoë C;Di O’D\nTotal;2;",
        "Pair 1\tAnn A\tBo B\nPair 2\tZoë C\tDi O’D",
        "Team 1: Ann A & Bo B\nTeam 2: Zoë C & Di O’D",
        "Pairs\nAnn A & Bo B\nZoë C & Di O’D",
        "First name,Surname,Partner first name,Partner surname,Club\nAnn,A,Bo,B,X\nZoë,C,Di,O’D,Y",
    ],
)
def test_pairs_are_read_however_they_are_kept(text):
    entries = read_entry_list(text)
    assert (entries.entrants, entries.handicaps) == (PAIRS, {})


@pytest.mark.parametrize(
    "text",
    [
        "Ann A (2) & Bo B (5)\nZoë C (0) & Di O’D (3½)",
        "Name\tHandicap\tPartner\tH'cap\nAnn A\t2\tBo B\t5\nZoë C\t0\tDi O’D\t3,5",
        "Player 2,Handicap 1,Player 1,Handicap 2\nBo\tB,2,Ann A,5\nDi O’D,0,Zoë C,3.5",
        "Ann A & Bo B,2,5\nZoë C & Di O’D,0,3.5",
    ],
)
def test_handicaps_go_to_their_players(text):
    entries = read_entry_list(text)
    assert (entries.entrants, entries.handicaps) == (PAIRS, HANDICAPS)


def test_ratings_step_about_the_fields_mean_and_a_novice_counts_as_1400():
    entries = read_entry_list('Player,Rating\nAnn,"2,100"\nBo,1800\nCy,1700\nDi,')
    assert entries.handicaps == {"Ann": 7, "Bo": 4, "Cy": 3, "Di": 0}


def test_what_is_left_out_or_odd_is_said():
    entries = read_entry_list("Cup\nName,Partner,Club\nAnn,Bo 3,X\nann,,Y")
    assert [word for word in ("Club", "Cup", "no partner", "Bo 3") if word not in " ".join(entries.notes)] == []
    assert doubled(entries.entrants) == ["Ann"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ann & Bo\nLee, Cy", "Line 2 “Lee, Cy” may be one name or two"),
        ("Ann & Bo & Cy", "3 names"),
        ("Ann &", "name missing"),
        ("Ann & Bo\t4", "one number for each"),
        ("Ann\t40", "Give a handicap"),
        ("Name,Handicap\nAnn,1800", "doesn't fit its column"),
        ("Ann\t4\nBo\t1800", "only one kind"),
        ('"Ann & Bo\nCy & Di', "quotation mark"),
        ("\n\n", "no entrants"),
    ],
)
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(WinkeyeError, match=cause):
        read_entry_list(text)
