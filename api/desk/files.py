"""Receiving a file that may be far larger than memory."""

import asyncio
import errno
import os
import re
import shutil
from pathlib import Path

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from winkeye.hall.desk.desk import no_room
from winkeye.rules.errors import WinkeyeError

STALLED_AFTER_S = 60.0
# An upload must never be what stops the live tables from saving.
SPARE_BYTES = 200 * 2**20


def plain_name(name: str) -> str:
    """A name that any system's folder can hold, and that leads nowhere else."""
    plain = re.sub(r"[^\w .()-]", "_", name).strip(" .").encode()[-150:].decode(errors="ignore")
    return f"_{plain}" if re.match(r"(con|prn|aux|nul|com\d|lpt\d)? *(\.|$)", plain, re.I) else plain


async def receive_file(request: Request, path: Path) -> None:
    """The request's whole body."""
    try:
        room, chunks = shutil.disk_usage(path.parent).free - SPARE_BYTES, request.stream()
        is_too_large = float(request.headers.get("content-length", 0)) > room
        with path.open("wb") as file:
            while chunk := await asyncio.wait_for(anext(chunks, b""), STALLED_AFTER_S):
                if is_too_large or file.tell() > room:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                await run_in_threadpool(file.write, chunk)
    except TimeoutError:
        raise WinkeyeError(
            "too_slow", "The file stopped arriving. Send it again, from the laptop if you can."
        ) from None
    except OSError as error:
        raise no_room(error) from None
