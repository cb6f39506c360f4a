"""Sweeping the published folders after each withdrawal or restore."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from winkeye.hall.publishing.sweeping import pictured_folders, sweep
from winkeye.hall.tables.hall import Hall

LOOK_EVERY_S = 0.25


class Sweeper:
    """A folder that is out of reach, as on a memory stick, is tried until it is back."""

    def __init__(self, hall: Callable[[], Hall]) -> None:
        self.notices: dict[Path, str] = {}
        self._hall, self._closed = hall, threading.Event()
        self._swept: dict[Path, tuple[int, int]] = {}
        self._thread = threading.Thread(target=self._run, name="sweeper", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(2)

    def _run(self) -> None:
        is_last = False
        while not is_last:
            is_last = self._closed.wait(LOOK_EVERY_S)
            with suppress(OSError):
                self._sweep(self._hall())

    def _sweep(self, hall: Hall) -> None:
        data, ledger = hall.database.folder, hall.database.ledger
        basis = ledger.restores, len(ledger.withdrawals)
        for out in pictured_folders(data):
            if self._swept.get(out) != basis and (removed := sweep(data, out, hall.log.mat_pictures)) is not None:
                self._swept[out] = basis
                if removed:
                    notice = f"Withdrawn pictures were taken out of {out}. If it is online, upload it again."
                    self.notices = self.notices | {out: notice}
