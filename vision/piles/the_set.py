"""Use the make-up of a set, two large winks and four small of each colour, to settle what the pixels leave open."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from winkeye.rules.equipment import Colour, Size
from winkeye.vision.piles.search import Search, Trial

# Beyond these log odds, the picture is believed rather than the set: there really is one disc too many.
_PLAIN_TO_SEE = 11.0
# A wink that the set says must be somewhere needs this much less evidence.
EXPECTED = 2.0
_MOST_MOVES = 8


def conform(searches: Sequence[Search]) -> None:
    """Make the cheapest moves that leave no sort with too many, and then those that find a missing wink."""
    for _ in range(_MOST_MOVES):
        room = Counter({sort: len(sort[1].numbers) for sort in product(Colour, Size)})
        room.subtract(
            (disc.colour, disc.size) for search in searches for disc in search.discs.detections if disc.colour
        )
        moves = [(gain, search, trial) for search in searches for gain, trial in _helpful(search, room)]
        if not moves:
            return
        _, search, trial = max(moves, key=lambda move: move[0])
        search.insist(trial.again())


def _helpful(search: Search, room: Counter[tuple[Colour, Size]]) -> Iterator[tuple[float, Trial]]:
    for trial in search.trials:
        gain = -trial.margin
        if (old := trial.removes) and old.colour:
            gain += _PLAIN_TO_SEE if room[old.colour, old.size] < 0 else -EXPECTED
        if (new := trial.adds) and new.colour:
            gain += EXPECTED if room[new.colour, new.size] > 0 else -_PLAIN_TO_SEE
        if gain > 0.5:
            yield gain, trial
