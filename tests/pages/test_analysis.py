"""The analysis board edits and counts in the browser, and must agree with the rules."""

import json
import random
from dataclasses import replace

from playwright.sync_api import expect

import winkeye
from tests.pages.looking import PILE, edit, expect_tiddlies, press
from winkeye.readings.editing import Action
from winkeye.rules.position import FULL_SET, OPENING_POSITION

EDITOR_ACTIONS = [action.value for action in Action if action is not Action.FREE]
PLACES = "winks => winks.map(wink => [wink.dataset.state, wink.getAttribute('transform')])"


def random_edits(count):
    """Each reading, with a change to it, and the reading or the error's code that results."""
    dice, reading = random.Random(24), winkeye.Reading(OPENING_POSITION)
    for _ in range(count):
        wink, other = dice.sample(list(FULL_SET), 2)
        near = dice.choice([each.mm for each in reading.position.winks if each.mm] or [(0, 0)])
        centre, spread = dice.choice([(near, 10), (near, 10), ((0, 0), 60), ((880, 430), 60)])
        change = {"wink": wink, "other": other, "mm": [round(dice.gauss(at, spread), 2) for at in centre]}
        change["action"] = dice.choice(EDITOR_ACTIONS + ["move"] * 6 + ["pot"])
        try:
            after = winkeye.reading_from_json(winkeye.reading_to_json(reading.edited([change])))
        except winkeye.WinkeyeError as error:
            yield reading, change, error.code
        else:
            yield reading, change, after
            reading = after


def essence(data):
    if isinstance(data, str):
        return data
    winks = [(each["id"], each["state"], each["mm"] and [round(at, 2) for at in each["mm"]]) for each in data["winks"]]
    squops = {(each["over"], each["under"]) for each in data["squops"]}
    return winks, squops, data["tiddlies"], data["points"], data["score"]


def test_random_edits_and_their_links_give_what_the_rules_give(server, visit):
    cases = list(random_edits(600))
    script = """async cases => {
        const [{changed}, {counted}, {toFragment, fromFragment}, {equipment: {mat}}] = await Promise.all(
            ["analysis/changes", "analysis/counting", "analysis/link", "mat/equipment"]
                .map(name => import(`/static/${name}.js`)));
        return JSON.stringify(JSON.parse(cases).map(([position, change]) => {
            try {
                const after = fromFragment(toFragment({position: changed(position, change, mat), mat})).position;
                return {...after, ...counted(after)};
            } catch (error) {
                return error.code;
            }
        }));
    }"""
    given = [(winkeye.position_to_json(before.position), change) for before, change, _ in cases]
    found = json.loads(visit(f"{server.url}/analyse").evaluate(script, json.dumps(given)))
    for (_, change, after), got in zip(cases, found, strict=True):
        assert essence(got) == essence(after if isinstance(after, str) else winkeye.reading_to_json(after)), change


def in_words(before, after):
    if after.score is None:
        return f"{min(after.position.potted_out).capitalize()} pots out."
    was, now = before.tiddlies, after.tiddlies
    counts = ", ".join(
        f"{colour.capitalize()} {was[colour]} → {now[colour]}" for colour in now if was[colour] != now[colour]
    )
    old, new = map(winkeye.score_text, (before.score, after.score))
    return f"{counts}. Still {old}." if old == new else f"{counts}. Score {old} → {new}."


def test_if_potted_and_if_squopped_are_the_rules_counts_after_those_edits(server, visit):
    def supposed(reading, wink):
        lines = [["If potted", in_words(reading, reading.edited([{"action": "pot", "wink": wink.id}]))]]
        if wink.state == "free":
            # A 25th wink lands on it, and isn't counted.
            lid = replace(wink, id="lid")
            covered = winkeye.Position.of(
                [*reading.position.winks, lid], [*reading.position.squops, winkeye.Squop("lid", wink.id)]
            )
            lines.append(
                ["If squopped", in_words(reading, winkeye.Reading(replace(covered, winks=covered.winks[:-1])))]
            )
        return [] if wink.state == "potted" else lines

    readings = [before for before, _, _ in random_edits(600) if before.score][::10]
    script = """async positions => {
        const {whatIf} = await import("/static/analysis/what-if.js");
        return JSON.stringify(JSON.parse(positions).map(each => each.winks.map(wink => whatIf(each, wink))));
    }"""
    positions = [winkeye.position_to_json(reading.position) for reading in readings]
    found = json.loads(visit(f"{server.url}/analyse").evaluate(script, json.dumps(positions)))
    assert len(readings) > 40
    assert found == [[supposed(reading, wink) for wink in reading.position.winks] for reading in readings]


def test_a_shot_is_tried_without_changing_the_game_and_its_link_opens_in_a_fresh_browser(server, visit):
    state = server.play({"type": "shot", "position": PILE})
    page = visit(f"{server.url}/tables/1", scorer=True)
    page.get_by_role("link", name="Try a shot").click()
    expect_tiddlies(page, 1, 0, 0, 4)
    start = page.url
    edit(page, "blue-1", "In the pot")
    expect(page).not_to_have_url(start)
    assert server.state()["version"] == state["version"]

    fresh = visit(page.url)
    expect_tiddlies(fresh, 3, 1, 0, 4)
    assert fresh.locator(".felt .wink").evaluate_all(PLACES) == page.locator(".felt .wink").evaluate_all(PLACES)
    press(page, "Take back a change")
    expect(page).to_have_url(start)

    for damaged in (start[:-9], start[:-40] + "A" + start[-40:], f"{server.url}/analyse#%E0"):
        fresh.goto(damaged)
        expect(fresh.get_by_role("alert")).to_contain_text("This link is damaged")
        expect(fresh.locator("main")).to_be_hidden()
        fresh.goto(start)
        expect(fresh.locator(".score")).to_be_visible()
