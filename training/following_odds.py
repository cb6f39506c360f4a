"""Measures the reader's errors in video, and how well the follower does on games simulated with them.

python -m training.following_odds measure VIDEO...       each with its truth beside it
python -m training.following_odds simulate SEED GAMES
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import optimize, special

from training.simulation.reader_errors import SHARES_SHOWING, ReaderErrors, Truth, measured
from training.simulation.trials import trial
from winkeye.following import costs
from winkeye.readings.observations import Observation
from winkeye.recorder.cameras.video import Video
from winkeye.recorder.watching.recording import Recording

BANDS = (0, 0.5, 0.7, 0.9, 0.97, 1.001)


def observed(path: Path) -> Iterator[Observation]:
    recording = Recording()
    for frame in Video(path):
        recording.follower.observation = None
        recording.see(frame)
        yield from filter(None, [recording.follower.observation])


def clear_looks(observations: Sequence[Observation], truth: Truth) -> Iterator[tuple[Observation, Truth]]:
    """After each shot, the observation with the fewest discs hidden."""
    for shot, following in zip(truth["shots"], truth["shots"][1:], strict=False):
        end_s = shot.get("until_s", following["played_s"]) - 0.5
        if during := [each for each in observations if shot["clear_s"] < each.time_s < end_s]:
            yield min(reversed(during), key=lambda each: len(each.hidden_discs)), shot


def print_bands(stated: Iterable[tuple[float, bool]]) -> None:
    chances, outcomes = np.array(list(stated)).T
    for low, high in pairwise(BANDS):
        if (band := (low <= chances) & (chances < high)).any():
            print(f"Stated {chances[band].mean():.1%}, came true {outcomes[band].mean():.1%}, of {band.sum()}")


def _measure(videos: Sequence[Path]) -> None:
    truths = (json.loads(path.with_suffix(".json").read_text(encoding="utf-8")) for path in videos)
    games = zip((list(observed(path)) for path in videos), truths, strict=True)
    errors = measured(look for game in games for look in clear_looks(*game))
    errors.save()
    for share, found in zip(SHARES_SHOWING, errors.found, strict=True):
        print(f"A miss of a wink that shows up to {share:.0%} costs {costs.of(1 - found, costs.MOST_FOR_A_DISC):.1f}")


def _simulate(seed: int, games: int) -> None:
    with ProcessPoolExecutor() as pool:
        trials = list(pool.map(partial(trial, errors=ReaderErrors.load()), range(seed, seed + games)))
    print(dict(sum((each.figures for each in trials), Counter())))
    print_bands(stated := [pair for each in trials for pair in each.stated])
    chances, outcomes = np.array([pair for pair in stated if 0 < pair[0] < 1]).T
    odds = np.where(outcomes, 1, -1) * special.logit(chances)
    best = optimize.minimize_scalar(lambda scale: -special.log_expit(scale * odds).sum(), (0.5, 2)).x
    print(f"The stated odds would be truest with a SHARPNESS of {best * costs.SHARPNESS:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("measure").add_argument("videos", nargs="+", type=Path)
    simulate = commands.add_parser("simulate")
    simulate.add_argument("seed", type=int)
    simulate.add_argument("games", type=int)
    asked = parser.parse_args()
    _measure(asked.videos) if asked.command == "measure" else _simulate(asked.seed, asked.games)


if __name__ == "__main__":
    main()
