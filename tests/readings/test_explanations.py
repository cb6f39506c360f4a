"""The evidence is made by hand, so that no photo is read."""

import json
import math
import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from winkeye.readings.dissent import NEGLIGIBLE
from winkeye.readings.matching import matched_from_either_end
from winkeye.readings.reading import Reading
from winkeye.readings.reading_json import reading_from_json, reading_to_json
from winkeye.rules.equipment import Colour, Size
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.evidence import SORTS, Candidate, Evidence, HidingPlace, InPot, Pair
from winkeye.rules.position import FULL_SET, State
from winkeye.rules.scoring import points_on_tiddlies, score_of

IDS = list(FULL_SET)
EMPTY, UNCLEAR = InPot((1, 1e-5, 0, 0, 0, 0, 0)), InPot((0.5, 0.4, 0.1, 0, 0, 0, 0))


def of_sort(wink_id, weight):
    wink = FULL_SET[wink_id]
    return tuple(weight * (sort == (wink.colour, wink.size)) for sort in SORTS)


def evidence(lacking=(), weak=(), pairs=(), places=(), pot=None):
    """Every wink lies free in a row, unless it is `lacking`. Pairs and places name winks by id."""
    ids = [each for each in IDS if each not in lacking]
    candidates = (
        Candidate(of_sort(each, dict(weak).get(each, 1e5)), (60.0 + 25 * n, 0.0), (25.0 * n, 0.0))
        for n, each in enumerate(ids)
    )
    numbers = {each: number for number, each in enumerate(ids)}
    return Evidence(
        tuple(candidates),
        tuple(Pair(numbers[one], numbers[other], chances, 1.0, 0.5) for one, other, chances in pairs),
        tuple(
            HidingPlace(state, (rate,) * 8, numbers.get(under), numbers.get(on)) for state, rate, under, on in places
        ),
        tuple((pot or {}).get(colour, EMPTY) for colour in Colour),
    )


def answered(reading, index=0, **values):
    """Rows that aren't named, by their topic or their label, are answered as they are drawn."""
    picks = []
    for choice in reading.doubts[index].choices:
        value = values.get(choice.label.lower(), values.get(choice.about[0], choice.answers[0].value))
        picks.append([answer.value for answer in choice.answers].index(value))
    return reading.settled(index, picks)


UNDER_RED, BEHIND_THE_POT = (State.SQUOPPED, 0.03, "red-1", None), (State.FREE, 0.02, None, None)
A_BLUE_MISSING = evidence(["blue-6"], places=[UNDER_RED, BEHIND_THE_POT], pot={"blue": UNCLEAR})


def test_a_plain_position_is_certain():
    assert Reading.of(evidence()).certain


def test_the_pots_card_allows_any_number_of_every_colour():
    card = Reading.of(A_BLUE_MISSING).doubts[0]
    assert [choice.label for choice in card.choices] == ["Blue", "Green", "Red", "Yellow"]
    assert {"".join(sorted(answer.label for answer in choice.answers)) for choice in card.choices} == {"0123456"}


def test_a_count_that_is_in_doubt_is_not_stated_as_nearly_sure():
    assert Reading.of(A_BLUE_MISSING).doubts[0].choices[0].answers[0].likelihood < 0.9


def test_counting_the_pot_does_not_settle_where_the_rest_are():
    reading = answered(Reading.of(A_BLUE_MISSING), blue=0)
    assert reading.tiddly_range["blue"] == (5, 6)
    assert [answered(reading, unseen=free).tiddlies["blue"] for free in (0, 1)] == [5, 6]


def test_a_count_of_the_pot_removes_the_least_likely_disc():
    reading = Reading.of(evidence(weak={"blue-4": 30.0}, pot={"blue": InPot((0.1, 0.9, 0, 0, 0, 0, 0))}))
    counted = answered(reading, blue=1)
    assert counted.tiddlies["blue"] == 8
    assert (135, 0) not in [wink.mm for wink in counted.position.winks]


def test_a_wink_that_may_have_an_unseen_one_on_it_is_asked_about():
    reading = Reading.of(evidence(["blue-6"], places=[UNDER_RED, (State.FREE, 0.01, None, "green-1")]))
    assert reading.tiddly_range["green"] == (5, 6)
    assert answered(reading, cover=1, unseen=1).tiddlies == {"blue": 6, "green": 5, "red": 6, "yellow": 6}


def test_a_surprising_answer_puts_the_rest_of_its_pile_in_doubt():
    pairs = [("blue-1", "green-1", (0.97, 0.0, 0.03)), ("green-1", "red-1", (0.997, 0.003, 0.0))]
    reading = Reading.of(evidence(pairs=[*pairs, ("green-1", "yellow-1", (0.995, 0.0, 0.005))]))
    [first, *rest] = reading.doubts[0].choices
    parted = reading.settled(0, [[answer.label for answer in first.answers].index("They are apart"), *[0] * len(rest)])
    assert answered(reading).certain
    assert not parted.certain


def test_a_disc_that_may_be_no_wink_is_asked_about_before_the_wink_that_would_then_be_unseen():
    reading = Reading.of(evidence(weak={"blue-4": 0.1}, places=[UNDER_RED, BEHIND_THE_POT]))
    assert [choice.about[0] for choice in reading.doubts[0].choices] == ["disc"]


def test_an_answer_does_not_redraw_a_pair_that_it_only_just_tips():
    pairs = [("red-2", "green-2", (0.52, 0.0, 0.48))]
    reading = Reading.of(evidence(["blue-6"], pairs=pairs, places=[UNDER_RED], pot={"blue": UNCLEAR}))
    card = [doubt.kind for doubt in reading.doubts].index("pot")
    greens = {answered(reading, card, blue=count).tiddlies["green"] for count in range(4)}
    assert greens == {reading.tiddlies["green"]}


def test_a_colour_that_shows_more_than_one_small_face_has_two_small_winks_in_the_pot():
    def with_area(mm2):
        pot = {"blue": InPot((0, 0.5, 0.5, 0, 0, 0, 0), area_mm2=mm2)}
        return Reading.of(evidence(["blue-5", "blue-6"], places=[UNDER_RED], pot=pot))

    assert not with_area(190).certain
    assert with_area(300).tiddly_range["blue"] == (10, 10)


def test_many_slight_doubts_add_up():
    pairs = [(f"blue-{n}", f"green-{n}", (0.994, 0.0, 0.006)) for n in range(1, 7)]
    assert Reading.of(evidence(pairs=pairs[:1])).certain
    assert not Reading.of(evidence(pairs=pairs)).certain


def test_a_doubt_that_cannot_change_the_score_says_so():
    pot = {"red": InPot((0, 0, 1, 0, 0, 0, 0)), "blue": InPot((0, 1, 0, 0, 0, 0, 0))}
    reading = Reading.of(evidence(["red-1", "red-2", "blue-1"], pairs=[("red-3", "green-1", (0.6, 0, 0.4))], pot=pot))
    assert reading.score_certain
    assert [doubt.changes_points for doubt in reading.doubts] == [False]


def test_a_disc_may_be_of_another_colour():
    lacking = evidence(["green-6"], places=[UNDER_RED])
    either = replace(lacking.candidates[5], weights=tuple(map(max, of_sort("blue-6", 9.0), of_sort("green-6", 6.0))))
    reading = Reading.of(replace(lacking, candidates=(*lacking.candidates[:5], either, *lacking.candidates[6:])))
    assert reading.doubts[0].kind == "colour"
    assert answered(reading, disc=SORTS.index((Colour.GREEN, Size.SMALL))).tiddlies["green"] == 6


def test_a_wink_out_of_view_is_unseen_until_it_is_asked_about():
    blind = tuple(HidingPlace(state, (0.1,) * 8, is_blind=True) for state in (State.FREE, State.UNPLAYED))
    reading = Reading.of(replace(evidence(["red-6"]), places=blind), whole_mat=False)
    assert reading.position.count(Colour.RED, State.UNSEEN) == 1
    assert answered(reading, unseen=1).certain


def test_an_edit_settles_the_wink_that_it_places_and_keeps_the_rest():
    reading = Reading.of(evidence(["blue-6", "red-6"], places=[UNDER_RED], pot={"blue": UNCLEAR, "red": UNCLEAR}))
    edited = reading.edited([{"action": "move", "wink": "blue-6", "mm": [0, 200]}])
    assert edited.tiddly_range["blue"] == (6, 6)
    assert edited.tiddly_range["red"] == reading.tiddly_range["red"]
    assert answered(edited, red=0).position.wink("blue-6").mm == (0, 200)


def test_a_saved_reading_is_answered_as_the_original_is():
    reading = Reading.of(A_BLUE_MISSING)
    saved = reading_from_json(json.loads(json.dumps(reading_to_json(reading))))
    assert answered(saved, blue=0) == answered(reading, blue=0)


def test_a_reading_that_is_turned_and_renamed_is_answered_in_its_new_places():
    reading = Reading.of(A_BLUE_MISSING)
    winks = (replace(wink, mm=wink.mm and (-wink.mm[0], 0.0)) for wink in reading.position.winks)
    turned = matched_from_either_end(reading, replace(reading.position, winks=tuple(winks)))
    assert answered(turned, blue=1).position.wink("red-1").mm == turned.position.wink("red-1").mm


@pytest.mark.parametrize(
    "damage",
    [
        lambda doubt: doubt["choices"][0]["about"].update(number=9),
        lambda doubt: doubt["choices"][0]["answers"][0].update(value=7),
        lambda doubt: doubt["evidence"]["places"][0].update(under=99),
        lambda doubt: doubt["evidence"]["candidates"][0].update(weights=[-1] * 8),
        lambda doubt: doubt["evidence"].update(format=2),
    ],
)
def test_damaged_evidence_is_refused(damage):
    data = reading_to_json(Reading.of(A_BLUE_MISSING))
    damage(data["doubts"][0])
    with pytest.raises(WinkeyeError, match="doubts"):
        reading_from_json(data)


def random_evidence(rng):
    lacking = rng.sample(IDS, rng.randint(1, 3))
    shown = [each for each in IDS if each not in lacking]
    places = [
        (state, 10 ** rng.uniform(-5, -1), rng.choice(shown) if state is State.SQUOPPED else None, on)
        for state, on in ((State.SQUOPPED, None), (State.FREE, None), (State.FREE, rng.choice(shown)))
    ]
    return lacking, evidence(lacking, places=places, pot={c: rng.choice([EMPTY, UNCLEAR]) for c in Colour})


def exact_scores(lacking, given):
    """The weight of each score, over every placing of the unseen winks."""
    colours, weights = [FULL_SET[each].colour for each in lacking], Counter()
    for placing in product([None, *given.places], repeat=len(lacking)):
        counts, weight = Counter(FULL_SET[each].colour for each in IDS if each not in lacking), 1.0
        counts.subtract(SORTS[given.candidates[n].weights.index(1e5)][0] for n in {p.on for p in placing if p} - {None})
        for colour, place in zip(colours, placing, strict=True):
            counts[colour] += 3 if place is None else place.state is State.FREE
            weight *= place.weights[0] if place else 1
        for colour, pot in zip(Colour, given.pot, strict=True):
            potted = sum(its is colour and place is None for its, place in zip(colours, placing, strict=True))
            weight *= pot.chances[potted] / math.comb(6, potted)
        weights[score_of(points_on_tiddlies(counts))] += weight
    return {score: weight / weights.total() for score, weight in weights.items()}


def test_while_the_score_is_certain_no_placing_of_the_unseen_winks_that_has_any_weight_changes_it():
    rng, checked = random.Random(1), 0
    for lacking, given in (random_evidence(rng) for _ in range(60)):
        if (reading := Reading.of(given)).score_certain:
            checked += 1
            assert exact_scores(lacking, given)[reading.score] > 1 - 1.5 * NEGLIGIBLE
    assert checked > 5


def test_questions_never_grow_in_number_and_end_in_certainty():
    rng = random.Random(2)
    for _, given in (random_evidence(rng) for _ in range(20)):
        reading = Reading.of(given)
        for _ in range(5):
            if before := reading.doubts:
                answers = (choice.answers for choice in before[0].choices)
                picks = [rng.choices(range(len(each)), [a.likelihood for a in each])[0] for each in answers]
                reading = reading.settled(0, picks)
                assert len(reading.doubts) <= len(before)
        assert reading.certain
