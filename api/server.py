"""Running the application until Ctrl-C."""

import gc
import logging
import socket
import sys
from contextlib import suppress

import uvicorn
from fastapi import FastAPI
from sse_starlette.sse import SendTimeoutError

from winkeye.api import limits

# Streams end by themselves. This is how long any other request may hold up Ctrl-C.
GRACE_S = 1
OPEN_FILES = 4 * limits.MOST_VIEWERS
# A write waits this long for a busy thread after each call to the system. Python's own 5 ms soon add up.
THREAD_TURN_S = 0.0005


def run(app: FastAPI, listener: socket.socket) -> None:
    allow_many_connections()
    sys.setswitchinterval(THREAD_TURN_S)
    # Every request stops while the collector goes through the libraries' objects, which are never freed.
    gc.freeze()
    # An access log would hold the token, from the scorer's link.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, timeout_graceful_shutdown=GRACE_S, backlog=limits.MOST_VIEWERS
    )
    logging.getLogger("uvicorn.error").addFilter(_is_a_fault)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _is_a_fault(record: logging.LogRecord) -> bool:
    """A stalled viewer is dropped by an exception, which makes uvicorn close the connection."""
    return not (record.exc_info and isinstance(record.exc_info[1], SendTimeoutError))


def allow_many_connections() -> None:
    """A process starts with room for 256 on macOS and 1,024 on Linux. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(OPEN_FILES, hard)), hard))
