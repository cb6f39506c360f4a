"""Taking a photo from a request to the pool of workers."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import TypeVar

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.requests import ClientDisconnect

from winkeye.api.bodies import parsed_json, validated, within_limits
from winkeye.api.limits import MOST_PHOTOS_TOGETHER
from winkeye.api.requests import CornersBody
from winkeye.api.site import Site
from winkeye.recorder.mat_size import parse_mat
from winkeye.recorder.photos import PhotoFile, Upload
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import LONGEST_TEXT
from winkeye.vision.decode import MAX_BYTES

T = TypeVar("T")

FORM_OVERHEAD_BYTES = 64 * 1024
MOST_PARTS = 8


def is_upload(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/")


async def work_on_upload(
    request: Request,
    site: Site,
    is_scorer: bool,
    job: Callable[[Upload], T],
    usual_mat: Mat = TOURNAMENT_MAT,
) -> tuple[Upload, T]:
    """The photos, and what the job made of them. They wait their turn in temporary files, not in memory."""
    queue = site.scorers_uploads if is_scorer else site.spectators_uploads
    async with AsyncExitStack() as held:
        held.enter_context(queue.take())
        too_large = f"That is over {MAX_BYTES // 2**20} MB in all. Save each photo as a JPEG of 12 to 50 megapixels."
        try:
            async with within_limits(request, MAX_BYTES + FORM_OVERHEAD_BYTES, too_large) as limited:
                form = await held.enter_async_context(
                    limited.form(max_files=MOST_PARTS, max_fields=MOST_PARTS, max_part_size=4096)
                )
        except OSError as error:
            message = f"The photo can't be received: {error.strerror}. Free some space on the server's disk."
            raise WinkeyeError("storage_failed", message) from None
        photos, corners_px = _photos(form), _corners(form.get("corners"))
        mat = _mat(form.get("mat")) or usual_mat
        # With the body read, all that is left to receive is the news that its sender has gone.
        gone = asyncio.ensure_future(request.receive())
        held.callback(gone.cancel)
        turn = asyncio.ensure_future(held.enter_async_context(queue.turns))
        held.callback(turn.cancel)
        await asyncio.wait((gone, turn), return_when=asyncio.FIRST_COMPLETED)
        if not gone.done():
            files = [PhotoFile(await each.read(), (each.filename or "The photo")[:LONGEST_TEXT]) for each in photos]
            upload = Upload(files, corners_px, mat)
            outcome = await run_in_threadpool(queue.workers.call, job, upload)
            if not gone.done():
                return upload, outcome
        raise ClientDisconnect


def _photos(form: FormData) -> list[UploadFile]:
    photos = [each for each in form.getlist("photo") if isinstance(each, UploadFile)]
    if not photos:
        raise WinkeyeError("bad_request", "No photo came. Send it as the file `photo` of a multipart form.")
    if len(photos) > MOST_PHOTOS_TOGETHER:
        raise WinkeyeError("bad_request", f"{len(photos)} photos came. Send at most {MOST_PHOTOS_TOGETHER}.")
    return photos


def _mat(field: UploadFile | str | None) -> Mat | None:
    if isinstance(field, UploadFile):
        raise WinkeyeError("bad_mat", "The mat's size came as a file. Send it as a text field.")
    return parse_mat(field) if field else None


def _corners(field: UploadFile | str | None) -> list[Point] | None:
    if isinstance(field, UploadFile):
        raise WinkeyeError("bad_corners", "The corners came as a file. Send them as a text field.")
    return validated(CornersBody, {"corners": parsed_json(field, "The field corners")}).corners if field else None
