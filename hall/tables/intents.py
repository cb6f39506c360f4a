"""What a write was meant for, and whether it is a retry of one that was saved."""

from collections.abc import Collection
from dataclasses import dataclass

from winkeye.hall.storage.log import Log
from winkeye.rules.errors import WinkeyeError


@dataclass(frozen=True)
class Intent:
    """A part that is None asks for no check."""

    versions: Collection[int] | None = None
    """What the writer was looking at: a table's versions, or a game's revisions."""
    game_id: int | None = None
    key: str | None = None
    """The writer's own name for this write, which is the same each time that it is sent."""
    request: str = ""
    """A digest of what is asked, which tells a repeat from a key that is used again."""
    by_link: bool = False
    """The writer has a table's link, and isn't the scorer."""

    def is_saved(self, log: Log) -> bool:
        saved_request = None if self.key is None else log.request_with(self.key)
        if saved_request is not None and saved_request != self.request:
            raise WinkeyeError("key_reused", "That Idempotency-Key was used for another write. Give each its own.")
        return saved_request is not None

    def note(self, log: Log) -> None:
        """For use inside the transaction that saves the write."""
        if self.key is not None:
            log.note_write(self.key, self.request)

    def check(self, game_id: int, since: int, newest: int) -> None:
        """The game has been as it is from the version `since` to the `newest`."""
        if self.game_id not in (None, game_id):
            raise WinkeyeError(
                "other_game",
                f"Nothing was saved: that was meant for game {self.game_id}, and this is game {game_id}. "
                "Correct an earlier game from the list of games.",
            )
        if self.versions is not None and not any(since <= each <= newest for each in self.versions):
            message = "The game has changed since you last saw it. Look at it again, then repeat your edit."
            raise WinkeyeError("stale", message)


UNCONDITIONAL = Intent()
