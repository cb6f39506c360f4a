"""Publishing for the desk, in a process that gives way to the live tables."""

import _thread
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import psutil

from winkeye.hall.desk.notes import Publishing
from winkeye.hall.publishing.publisher import Pages, keep_published, publish
from winkeye.recorder.processes import PIPE_BROKEN, Child, Pipe
from winkeye.recorder.workers import SCORERS_PRIORITY
from winkeye.rules.errors import WinkeyeError

# For it to mark the published tables as no longer live.
STOP_WAIT_S = 3.0

PublishingStage = Literal["idle", "working", "watching", "done", "failed"]


class PublishingProcess:
    def __init__(self, data: Path, pages: Pages) -> None:
        self.news: tuple[PublishingStage, str] = "idle", ""
        self._data, self._pages, self._lock = data, pages, threading.RLock()
        self._work: tuple[Child, threading.Thread] | None = None

    def start(self, asked: Publishing) -> None:
        with self._lock:
            self.stop()
            self.news, child = ("working", ""), Child(_publish, self._data, self._pages, asked)
            self._work = child, threading.Thread(target=self._listen, args=(child,), name="publisher", daemon=True)
            self._work[1].start()

    def stop(self) -> None:
        with self._lock:
            if self._work:
                child, listening = self._work
                with suppress(*PIPE_BROKEN):
                    child.pipe.send(None)
                listening.join(STOP_WAIT_S)
                child.kill()
                listening.join()
            self._work, self.news = None, ("idle", "")

    def _listen(self, child: Child) -> None:
        try:
            while self.news[0] in ("working", "watching"):
                self.news = child.pipe.recv()
        except PIPE_BROKEN:
            self.news = "failed", "Publishing stopped. Try again, and report any error that winkeye printed."
        child.close()


def _publish(pipe: Pipe, data: Path, pages: Pages, asked: Publishing) -> None:
    def stop_when_told() -> None:
        with suppress(*PIPE_BROKEN):
            pipe.recv()
        _thread.interrupt_main()

    with suppress(psutil.AccessDenied):
        psutil.Process().nice(SCORERS_PRIORITY)
    try:
        if asked.watch:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=stop_when_told, daemon=True).start()
            keep_published(
                data, Path(asked.folder), pages, asked.pictures, lambda words: pipe.send(("watching", words))
            )
        games = publish(data, Path(asked.folder), pages, asked.pictures)
        pipe.send(("done", f"Published {games} game{'' if games == 1 else 's'} at {time.strftime('%H:%M')}."))
    except WinkeyeError as error:
        pipe.send(("failed", error.message))
    except KeyboardInterrupt:
        pipe.send(("idle", ""))
