"""Keeping the laptop awake during play, since a sleeping one misses shots."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Literal

from wakepy import keep

from winkeye.hall.storage.log import LIST
from winkeye.hall.tables.hall import Hall
from winkeye.hall.tables.time_calls import running_time

# Longer than the break between two rounds.
LULL_S = 45 * 60.0
LOOK_EVERY_S = 1.0

Wakefulness = Literal["kept", "not_needed", "failed"]


class Vigil:
    """It has a thread of its own, since Windows takes the request from a thread and the asking may be slow."""

    def __init__(self, is_needed: Callable[[], bool]) -> None:
        self.state: Wakefulness = "not_needed"
        self._is_needed, self._closed = is_needed, threading.Event()
        self._thread = threading.Thread(target=self._run, name="awake", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(1)

    def _run(self) -> None:
        with ExitStack() as held:
            while not self._closed.wait(LOOK_EVERY_S):
                if not self._is_needed():
                    held.close()
                    self.state = "not_needed"
                elif self.state == "not_needed":
                    # The screen stays on too: it may be the projector's, and some laptops sleep as soon as it is off.
                    self.state = "kept" if held.enter_context(keep.presenting(on_fail="pass")).active else "failed"


class Activity:
    def __init__(self) -> None:
        self._changes, self._until_s = 0, 0.0

    def has_play(self, hall: Hall) -> bool:
        """A clock is running, a camera is watching a mat, or a game has changed lately."""
        if (changes := hall.log.changes[LIST]) != self._changes:
            self._changes, self._until_s = changes, time.monotonic() + LULL_S
        return time.monotonic() < self._until_s or any(
            running_time(table) or (table.camera and table.camera.status and table.camera.status.sees_mat)
            for table in hall.tables.values()
        )
