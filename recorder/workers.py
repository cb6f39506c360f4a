"""A small pool of low-priority processes. A job that hangs or crashes costs only itself."""

import logging
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar

import psutil

from winkeye.recorder.processes import PIPE_BROKEN, Child, Pipe
from winkeye.rules.errors import WinkeyeError

P = ParamSpec("P")
T = TypeVar("T")

if sys.platform == "win32":
    LOW_PRIORITY, SCORERS_PRIORITY = psutil.IDLE_PRIORITY_CLASS, psutil.BELOW_NORMAL_PRIORITY_CLASS
else:
    LOW_PRIORITY, SCORERS_PRIORITY = 19, 10


class Workers:
    """The standard library's pool can't end one hung job, and fails every waiting job when one crashes."""

    def __init__(self, size: int, timeout_s: float, failure: WinkeyeError, priority: int = LOW_PRIORITY) -> None:
        self.size, self._priority = size, priority
        self._timeout_s, self._failure = timeout_s, failure
        # Last in, first out, so that a second process is started only when two jobs overlap.
        self._idle: queue.LifoQueue[Child | None] = queue.LifoQueue()
        for _ in range(size):
            self._idle.put(None)
        self._lock = threading.Lock()
        self._children: set[Child] = set()
        self._closed = False

    def call(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits for a free process. Raises the job's `WinkeyeError`, or `failure` for anything worse."""
        child = self._idle.get()
        try:
            child = child if child and child.is_alive() else self._replace(child)
            child.pipe.send((job, args, kwargs))
            if not child.pipe.poll(self._timeout_s):
                raise TimeoutError
            outcome: T | WinkeyeError = child.pipe.recv()
        except PIPE_BROKEN:
            if child:
                child.close()
            outcome = WinkeyeError(self._failure.code, self._failure.message)
        finally:
            self._idle.put(child)
        if isinstance(outcome, WinkeyeError):
            raise outcome
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children:
                child.kill()

    def _replace(self, dead: Child | None) -> Child:
        with self._lock:
            if self._closed:
                raise WinkeyeError("busy", "The server is stopping. Try again once it is back.")
            child = Child(_work, self._failure, self._priority)
            self._children = self._children - {dead} | {child}
            return child


def _work(pipe: Pipe, failure: WinkeyeError, priority: int) -> None:
    # A server that was itself started lower than this may not raise its workers.
    with suppress(psutil.AccessDenied):
        psutil.Process().nice(priority)
    while True:
        job, args, kwargs = pipe.recv()
        try:
            outcome = job(*args, **kwargs)
        except WinkeyeError as error:
            outcome = error
        except Exception:  # The process's outermost guard.
            logging.getLogger(__name__).exception("%s failed", job)
            outcome = failure
        pipe.send(outcome)
        del args, kwargs, outcome
