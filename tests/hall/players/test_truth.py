"""A rendered game's true shots are played in, and each player's figures must be those that its truth gives."""

import statistics
from fractions import Fraction

import pytest

from benchmarks.players import read_truth, true_values, values_in
from winkeye.hall.tables.headings import new_heading
from winkeye.hall.tables.organiser import Organiser
from winkeye.rules.formats.event_json import event_from_json

COLOURS = ("blue", "green", "red", "yellow")


def events_of(truth):
    last = None
    for shot in truth["shots"]:
        winks = [{key: wink[key] for key in ("id", "state", "mm")} for wink in shot["winks"]]
        off = [wink["id"] for wink in winks if wink not in last] if shot["kind"] == "off" else []
        times, last = {"time_s": shot["clear_s"], "played_s": shot["played_s"]}, winks
        position = {"winks": winks, "squops": shot["squops"]}
        yield event_from_json({"type": "shot", "colour": shot["colour"], "position": position, "off_mat": off, **times})
    yield event_from_json({"type": "result", "score": "2-5"}, shot["clear_s"])


def points_of(tiddlies, colour):
    def points(own):
        above, level = (sum(test(count) for count in tiddlies.values()) for test in (own.__lt__, own.__eq__))
        return Fraction(sum((4, 2, 1, 0)[above : above + level]), level)

    return sum(points(tiddlies[each]) for each in COLOURS[COLOURS.index(colour) % 2 :: 2])


@pytest.mark.parametrize("name", ["game-1080p", "game-rough", "game-hall"])
def test_each_players_figures_equal_the_truths(open_hall, shared, name):
    truth, hall = read_truth(shared / "games" / f"{name}.json"), open_hall()
    hall.tables[1].begin(new_heading({"first": truth["first"], "players": {each: each.title() for each in COLOURS}}))
    hall.tables[1].edit(lambda *_: list(events_of(truth)))
    organiser, shots = Organiser(hall), truth["shots"]
    for colour in COLOURS:
        figures, true = organiser.record(colour)["figures"], true_values(truth, colour)
        assert figures["shots"] == sum(shot["colour"] == colour for shot in shots)
        for figure, values in values_in(figures).items():
            assert values == pytest.approx(true[figure], abs=0.15), (colour, figure)
        for figure in ("bring_ins", "time_per_shot"):
            assert figures[figure]["median"] == pytest.approx(statistics.median(true[figure].values()), abs=0.15)
        for figure in ("pots", "squops"):
            *ranges, unknown = figures[figure]
            counts = [sum(r["from_mm"] <= mm < (r["to_mm"] or 1e9) for mm in true[figure].values()) for r in ranges]
            assert [each["count"] for each in (*ranges, unknown)] == [*counts, 0]
        if name == "game-rough":  # After its pot-out, tiddlies don't give the score.
            continue
        points = [Fraction(7, 2), *(points_of(shot["tiddlies"], colour) for shot in shots)]
        plain = true["bring_ins"].keys() - true["pots"].keys() - true["squops"].keys()
        own = [n for n, shot in enumerate(shots, 1) if shot["colour"] == colour and n not in plain]
        swings = sorted(((abs(points[n] - points[n - 1]), n) for n in own), reverse=True)[:5]
        expected = [(n, round(float(points[n] - points[n - 1]), 2)) for size, n in swings if size]
        assert [(shot["number"], shot["value"]) for shot in figures["swings"]] == expected
