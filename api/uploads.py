"""Taking a photo from a request to the pool of workers."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import TypeVar

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect

from winkeye.api.bodies import parsed_json, validated, within_limits
from winkeye.api.requests import CornersBody
from winkeye.api.site import Site
from winkeye.recorder.mat_size import parse_mat
from winkeye.recorder.photos import Upload
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import LONGEST_TEXT
from winkeye.vision.decode import MAX_BYTES

T = TypeVar("T")

FORM_OVERHEAD_BYTES = 64 * 1024


def is_upload(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/")


async def work_on_upload(
    request: Request,
    site: Site,
    is_scorer: bool,
    job: Callable[[Upload], T],
    usual_mat: Mat = TOURNAMENT_MAT,
) -> tuple[Upload, T]:
    """The photo, and what the job made of it. A photo waits its turn in a temporary file, not in memory."""
    queue = site.scorers_uploads if is_scorer else site.spectators_uploads
    async with AsyncExitStack() as held:
        held.enter_context(queue.take())
        too_large = f"The photo is over {MAX_BYTES // 2**20} MB. Save it as a JPEG of 12 to 50 megapixels."
        try:
            async with within_limits(request, MAX_BYTES + FORM_OVERHEAD_BYTES, too_large) as limited:
                form = await held.enter_async_context(limited.form(max_files=2, max_fields=8, max_part_size=4096))
        except OSError as error:
            message = f"The photo can't be received: {error.strerror}. Free some space on the server's disk."
            raise WinkeyeError("storage_failed", message) from None
        photo, corners = form.get("photo"), form.get("corners")
        if not isinstance(photo, UploadFile):
            raise WinkeyeError("bad_request", "No photo came. Send it as the file `photo` of a multipart form.")
        name, corners_px = (photo.filename or "The photo")[:LONGEST_TEXT], _corners(corners)
        mat = _mat(form.get("mat")) or usual_mat
        # With the body read, all that is left to receive is the news that its sender has gone.
        gone = asyncio.ensure_future(request.receive())
        held.callback(gone.cancel)
        turn = asyncio.ensure_future(held.enter_async_context(queue.turns))
        held.callback(turn.cancel)
        await asyncio.wait((gone, turn), return_when=asyncio.FIRST_COMPLETED)
        if not gone.done():
            upload = Upload(await photo.read(), name, corners_px, mat)
            outcome = await run_in_threadpool(queue.workers.call, job, upload)
            if not gone.done():
                return upload, outcome
        raise ClientDisconnect


def _mat(field: UploadFile | str | None) -> Mat | None:
    if isinstance(field, UploadFile):
        raise WinkeyeError("bad_mat", "The mat's size came as a file. Send it as a text field.")
    return parse_mat(field) if field else None


def _corners(field: UploadFile | str | None) -> list[Point] | None:
    if isinstance(field, UploadFile):
        raise WinkeyeError("bad_corners", "The corners came as a file. Send them as a text field.")
    return validated(CornersBody, {"corners": parsed_json(field, "The field corners")}).corners if field else None
