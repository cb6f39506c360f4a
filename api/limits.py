"""How much the server takes on. Past a limit it refuses at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from winkeye.rules.errors import WinkeyeError

MOST_JSON_BYTES = 512 * 1024
MOST_VIEWERS = 2000
# Being sent, waiting or being read. The scorer has as many again, so spectators can't crowd out a table's photo.
MOST_UPLOADS = 12
MOST_PHOTOS_TOGETHER = 4
LONGEST_BODY_S = 180.0
# A phone gives up on a frame sooner than this, and may then have a few that are still on their way.
MOST_FRAME_BYTES, LONGEST_FRAME_S, MOST_FRAMES_AT_ONCE = 8 * 2**20, 10.0, 4
MOST_GAMES_A_PAGE = 200
MOST_CHANGES = 200
MOST_HANDICAPS = 1000
MOST_TABLES = 100
MOST_ROUNDS = 5000
LONGEST_MATCH = 99
LONGEST_ENTRY_LIST = 30_000
LARGEST_INDEX = 2**31 - 1


class Seats:
    """For use on the event loop only."""

    def __init__(self, count: int, refusal: str) -> None:
        self.count, self._refusal = count, refusal
        self.taken = 0

    @contextmanager
    def take(self) -> Iterator[None]:
        if self.taken >= self.count:
            raise WinkeyeError("busy", self._refusal)
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1
