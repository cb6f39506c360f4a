"""Players' figures from following each rendered game, beside those that are worked out from its truth.

Run `python -m benchmarks.players`, and name some of ../shared/games/*.mp4 to follow only those. It exits with status 1
if a figure lists other shots than the truth's. The tests use the truth's figures too.
"""

import json
import math
import subprocess
import sys
from collections import defaultdict
from itertools import pairwise, permutations, product
from pathlib import Path

from benchmarks.games import first_of
from benchmarks.kit.serving import WINKEYE
from winkeye.hall.players.figures import FiguresJson, figures_of, shots_in
from winkeye.hall.storage.games import StoredGame
from winkeye.rules.equipment import Colour, Size
from winkeye.rules.formats.record_json import record_from_json
from winkeye.rules.formats.shapes import Json
from winkeye.rules.play.game import replay

GAMES = Path(__file__).parent.parent.parent / "shared" / "games"
SIDES = ({"blue", "red"}, {"green", "yellow"})

Values = dict[str, dict[int, float | None]]
"""For each figure, the value of each shot in it, by the shot's number."""


def read_truth(path: Path) -> Json:
    """The renderer numbers the winks afresh for each shot. Here each keeps one id, going by which have stayed put."""
    truth, places = json.loads(path.read_bytes()), {}
    for shot in truth["shots"]:
        ids = {}
        for colour, size in product(Colour, Size):
            alike = [wink for wink in shot["winks"] if (wink["colour"], wink["size"]) == (colour, size)]
            names = min(
                permutations(f"{colour}-{number}" for number in size.numbers),
                key=lambda names, alike=alike: sum(
                    math.dist(wink["mm"], places.get(name, wink["mm"])) ** 0.5
                    for wink, name in zip(alike, names, strict=True)
                ),
            )
            ids |= {wink["id"]: name for wink, name in zip(alike, names, strict=True)}
        shot["winks"] = [wink | {"id": ids[wink["id"]]} for wink in shot["winks"]]
        shot["squops"] = [{end: ids[squop[end]] for end in ("over", "under")} for squop in shot["squops"]]
        places = {wink["id"]: wink["mm"] for wink in shot["winks"]}
    return truth


def true_values(truth: Json, colour: str) -> Values:
    """From the renderer's own places, with none of winkeye's rules."""
    values: Values = defaultdict(dict)
    shots = truth["shots"]
    opening = {"winks": [wink | {"state": "unplayed"} for wink in shots[0]["winks"]], "squops": [], "played_s": None}
    for number, (last, shot) in enumerate(pairwise([opening, *shots]), 1):
        if shot["colour"] != colour:
            continue
        was, now = ({wink["id"]: wink for wink in each["winks"]} for each in (last, shot))
        own = [n for n in now if now[n]["colour"] == colour]
        for n in own:
            if was[n]["state"] == "unplayed" != now[n]["state"] and shot["kind"] != "off":
                values["bring_ins"][number] = 0.0 if now[n]["state"] == "potted" else math.hypot(*now[n]["mm"])
            if was[n]["state"] != "potted" == now[n]["state"]:
                values["pots"][number] = math.hypot(*was[n]["mm"])
        old, new = ({(squop["over"], squop["under"]) for squop in each["squops"]} for each in (last, shot))
        if ranges_mm := [
            math.dist(was[over]["mm"], was[under]["mm"])
            for over, under in new - old
            if over in own and not any({colour, now[under]["colour"]} <= side for side in SIDES)
        ]:
            values["squops"][number] = min(ranges_mm)
        if shot["kind"] == "off":
            values["sent_off"][number] = 1
        if last["played_s"] is not None:
            values["time_per_shot"][number] = shot["played_s"] - last["played_s"]
    return values


def values_in(figures: FiguresJson) -> Values:
    parts = {name: [figures[name]] for name in ("bring_ins", "sent_off", "time_per_shot")}
    parts |= {name: figures[name] for name in ("pots", "squops")}
    return {name: {s["number"]: s["value"] for part in each for s in part["shots"]} for name, each in parts.items()}


def compare(video: Path) -> bool:
    first, truth = first_of(video), read_truth(video.with_suffix(".json"))
    command = [*WINKEYE, "record", "--json", *(["--first", first] if first else []), str(video)]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    shots = shots_in(StoredGame(1, 1, "", replay(record_from_json(json.loads(lines[0])))))
    found = {each: values_in(figures_of([shot for shot in shots if shot.deeds.taken_by is each])) for each in Colour}
    print(f"{video.stem}: {len(shots)} shots of {len(truth['shots'])}")
    is_right = True
    for name in found[Colour.BLUE]:
        seen = {(each.value, n): value for each in Colour for n, value in found[each][name].items()}
        true = {(each.value, n): value for each in Colour for n, value in true_values(truth, each)[name].items()}
        errors = sorted(abs(seen[key] - true[key]) for key in seen.keys() & true.keys() if seen[key] is not None)
        error = f"error {errors[len(errors) // 2]:.1f} median, {errors[-1]:.1f} worst" if errors else ""
        missed, extra = sorted(true.keys() - seen.keys()), sorted(seen.keys() - true.keys())
        print(f"  {name:14}{len(true):3} true, {len(errors):3} measured  {error:32} missed {missed}, extra {extra}")
        is_right &= not (missed or extra)
    return is_right


if __name__ == "__main__":
    videos = [Path(name) for name in sys.argv[1:]] or sorted(GAMES.glob("*.mp4"))
    verdicts = list(map(compare, videos))
    sys.exit(0 if all(verdicts) else 1)
