import pytest

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.entries.columns import Holds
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
        "Partner,Handicap,Name,Handicap\nBo B,5,Ann A,2\nDi O’D,3.5,Zoë C,0",
        "Partner's handicap,Your name,Your handicap,Partner\n5,Ann A,2,Bo B\n3.5,Zoë C,0,Di O’D",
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
        ("Ann Lee, Bo Chan, Cy Dunn", "a line of its own"),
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


THREE = (("Ann Lee",), ("Bo Chan",), ("Cy Dunn",))


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("Saturday singles\n1. Ann Lee\n2. Bo Chan\n3. Cy Dunn", "Saturday singles"),
        ("The Silver Squidger\n- Ann Lee\n- Bo Chan\n- Cy Dunn\nSee you there!", "See you there"),
        ("*Winter Open*\nSat 3 Jan\n\nAnn Lee\nBo Chan\nCy Dunn", "Sat 3 Jan"),
        ("The Silver Wink\nAnn Lee\nBo Chan\nCy Dunn\n3 players", "3 players"),
        ("London Masters\n=====\nAnn Lee\nBo Chan\nCy Dunn", "London Masters"),
        ("Jubilee\n\nAnn Lee\nBo Chan\nCy Dunn", "Jubilee"),
        ("Ann Lee\n\nBo Chan\nCy Dunn", ""),
        ("Who's coming?\nAnn Lee\nBo Chan\nCy Dunn\nThanks,\nDi", "Thanks"),
        ("Group A\nAnn Lee\nBo Chan\nGroup B\nCy Dunn\nB.Y.E.", "Group B"),
        ("Ann Lee\n~Di Eve~\nBo Chan\nEd Fox (withdrawn)\nCy Dunn", "Di Eve"),
        ("ü Ann Lee √\n@Bo Chan x\nCy Dunn @cyd", "@cyd"),
        ("Name,Partner\nAnn Lee,don't have one\nBo Chan,Need a partner\nCy Dunn,anyone", "Need a partner"),
        ("So far we have:\nAnn Lee\nBo Chan\nCy Dunn", "So far"),
        ("Ann Lee\nBo Chan\nCy Dunn\n\nReserves:\nDi Eve", "Di Eve"),
        ("Ann Lee\nBo Chan\nCy Dunn\nBYE", "BYE"),
        ("1. Ann Lee\n2. (bye)\n3. Bo Chan & TBC\n4. Cy Dunn\n5.\n6. ?", "bye"),
        ("1. Ann Lee ✅\n2. Bo Chan (paid £5, late)\n3. Cy Dunn 👍🏽 - paid", "✅"),
        ("☑️ Ann Lee\n[x] Bo Chan [Oxford]\n1\ufe0f\u20e3 Cy Dunn?", "Oxford"),
        ('Ann Lee <a@example.org>\n"Bo Chan" b+w@example.org\nCy Dunn - +44 7700 900123', "a@example.org"),
        ("Ann Lee, a@example.org\nBo Chan, b@example.org\nCy Dunn", "a@example.org"),
        ("\uf0b7\tAnn Lee\n\uf0b7\tBo Chan\n\uf0a7 Cy Dunn", ""),
        ("Ann Lee\n\u202aBo Chan\u202c\n\u2068Cy\u2069 Dunn\u200d", ""),
        ("Club\tWhat is your full name?\nX\tAnn Lee\nX\tBo Chan\nY\tCy Dunn", "Club"),
        ("Ann Lee\tyes\nBo Chan\tno\nCy Dunn\tyes", "yes"),
    ],
)
def test_what_is_no_name_is_left_out_and_shown(text, noted):
    entries = read_entry_list(text)
    assert entries.entrants == THREE
    assert noted in " ".join(entries.notes)


@pytest.mark.parametrize(
    "name",
    [
        "Tom Bye",
        "Malcolm X",
        "Don Needham",
        "Anne-Marie O'Neil",
        "J. R. Hart Jr.",
        "Jan de Wit",
        "علی\u200cمحمد",
        "李明",
    ],
)
def test_a_name_is_kept_whole(name):
    assert read_entry_list(f"{name}\nBo Chan").entrants[0] == (name,)


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp\tEmail Address\tYour name\tPartner's name (if any)\n"
        "03/01/2026 10:00:01\ta@example.org\tAnn A\tBo B\n03/01/2026 10:05:01\tc@example.org\tZoë C\tDi O'D",
        'Your name,Name of partner,Partner’s email,Comments\nAnn A,Bo B,,"Late, sorry.\nHere by ten"\nZoë C,Di O’D,,',
    ],
)
def test_a_sign_up_form_enters_both_partners(text):
    assert read_entry_list(text).entrants == PAIRS


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Ann Lee\tCambridge\nBo Chan\tOxford\nCy Dunn\tYork", ["name", "other"]),
        ("Ann Lee,St Andrews\nBo Chan,St Andrews\nCy Dunn,New York", ["name", "other"]),
        ("Ann Lee - Cambridge\nBo Chan\nCy Dunn - York", ["name", "other"]),
        ("Ann Lee,St Andrews\nBo Chan,Milton Keynes\nCy Dunn,New York", ["name", "other"]),
        ("Ann Lee / Cambridge\nBo Chan / Oxford\nCy Dunn/York", ["name", "other"]),
        ("Ann Lee    Cambridge\nBo Chan    Oxford\nCy Dunn    York", ["name", "other"]),
        ("Ann Lee: I'm in\nBo Chan: me too\nCy Dunn: count me in", ["name", "other"]),
        ("Lee, Ann\nChan, Bo\nDunn, Cy", ["surname", "first_name"]),
        ("Wie heißt du?;Club\nAnn Lee;X\nBo Chan;Y\nCy Dunn;Z", ["name", "other"]),
        ("Name,Do you need a partner?\nAnn Lee,Please\nBo Chan,\nCy Dunn,", ["name", "other"]),
    ],
)
def test_columns_in_doubt_are_the_organisers_to_choose(text, holds):
    with pytest.raises(WinkeyeError, match="Say what"):
        read_entry_list(text)
    assert read_entry_list(text, list(map(Holds, holds))).entrants == THREE


def test_two_columns_that_are_taken_for_partners_are_said_to_be():
    assert "read as partners" in read_entry_list("Ann Lee,Milton Keynes\nBo Chan,Bury Park").notes[0]


def test_the_organiser_has_the_last_word_on_a_line():
    text = "Ann Friday\nSilver Squidger\nBo Chan"
    assert read_entry_list(text).left_out == {1: "Ann Friday"}
    assert read_entry_list(text, is_entry={1: True, 2: False}).entrants == (("Ann Friday",), ("Bo Chan",))


def test_a_stray_quotation_mark_in_a_comment_loses_nobody():
    with pytest.raises(WinkeyeError, match="quotation mark"):
        read_entry_list('Name\tComments\nAnn Lee\t"Late\nBo Chan\tfine\nCy Dunn\t')
