"""Use the make-up of a set, two large winks and four small of each colour, to settle what the pixels leave open."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from winkeye.calibration.light import Mask
from winkeye.rules.equipment import Colour
from winkeye.vision.piles.discs import SHADE, DiscKind
from winkeye.vision.piles.moves import Rival
from winkeye.vision.piles.search import Search
from winkeye.vision.piles.strangers import plain_winks, washed_out

Sort = tuple[int, int]
"""A row of the palette, and a kind of disc."""

# Beyond this margin, the picture is believed rather than the set: there really is one disc too many.
_PLAIN_TO_SEE = 350.0
# A wink that the set says must be somewhere needs this much less evidence.
_EXPECTED = 45.0
# But it must have its colour's usual shade, in squared spreads.
_USUAL_SHADE = 5.0
_MOST_CHANGES = 8


def conform(searches: Sequence[Search], elsewhere: Counter[Sort] | None = None) -> None:
    """Make the cheapest changes that leave no sort with too many. `elsewhere` counts winks in no such pile."""
    room = _room(searches, elsewhere)
    for _ in range(_MOST_CHANGES):
        dim = Counter(sort for search in searches if +room for _, sort in _sorts(search, washed_out(search)))
        changes = [(margin, search, change) for search in searches for margin, change in _cures(search, room)]
        changes = changes or [
            (margin, search, change) for search in searches for margin, change in _finds(search, room - dim)
        ]
        if not changes:
            break
        _, search, change = min(changes, key=lambda change: change[0])
        search.insist(change())
        room = _room(searches, elsewhere)
    for search in searches if +room else ():
        for index, sort in _sorts(search, washed_out(search)):
            if room[sort] > 0:
                room[sort] -= 1
                search.pardoned.append(index)


def _room(searches: Sequence[Search], elsewhere: Counter[Sort] | None) -> Counter[Sort]:
    """How many more of each sort the set has. Negative where too many were found."""
    sorts = product(range(len(Colour)), (DiscKind.SMALL, DiscKind.LARGE))
    room: Counter[Sort] = Counter({(row, kind): len(kind.size.numbers) for row, kind in sorts})
    room.subtract(sort for search in searches for _, sort in _sorts(search, plain_winks(search)))
    room.subtract(elsewhere or {})
    return room


def _sorts(search: Search, chosen: Mask) -> list[tuple[int, Sort]]:
    return [(index, (search.guess.rows[index], search.discs.kinds[index])) for index in np.flatnonzero(chosen).tolist()]


def _cures(search: Search, room: Counter[Sort]) -> Iterator[tuple[float, Callable[[], Rival]]]:
    for index, (row, kind) in _sorts(search, plain_winks(search)) if -room else ():
        if room[row, kind] < 0:
            cures = [(search.removals[index].margin, search.removals[index].again)]
            resized = search.resizings[index]
            if room[row, 1 - kind] > 0 or DiscKind.SQUIDGER in resized.rival.discs.kinds:
                cures.append((search.resizings[index].margin - _EXPECTED, search.resizings[index].again))
            for other in range(len(Colour)):
                if room[other, kind] > 0:
                    recolour = partial(search.guess.recoloured, index, other)
                    cures.append((recolour().margin, recolour))
            if search.guess.is_nested(index) and min(margin for margin, _ in cures) > _EXPECTED:
                cures += _after_removing(search, index)
            yield from (cure for cure in cures if cure[0] < _PLAIN_TO_SEE)


def _after_removing(search: Search, index: int) -> list[tuple[float, Callable[[], Rival]]]:
    """Two discs that stand in for one bend their neighbours to suit, so removing one pays only some changes later."""
    fresh = Search(search.patch, search.fitter.look, search.removals[index].again().discs)
    sort = search.guess.rows[index], search.discs.kinds[index]
    before, after = (((one.guess.rows == sort[0]) & (one.discs.kinds == sort[1])).sum() for one in (search, fresh))
    rival = search.guess.weighed(fresh.discs)
    return [(rival.margin, lambda: rival)] if after < before else []


def _finds(search: Search, room: Counter[Sort]) -> Iterator[tuple[float, Callable[[], Rival]]]:
    for trial in search.additions:
        if trial.margin < _EXPECTED:
            discs = trial.rival.discs
            distances = search.fitter.look.palette.distances(discs.values[-1:, SHADE])
            if room[int(distances.argmin()), discs.kinds[-1]] > 0 and distances.min() < _USUAL_SHADE:
                yield trial.margin, trial.again
