"""Taking a photo from a request to the pool of workers."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Concatenate, ParamSpec, TypeVar

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from winkeye.api.bodies import parsed_json, validated, within_limits
from winkeye.api.requests import CornersBody
from winkeye.api.site import Site
from winkeye.recorder.photos import Upload
from winkeye.rules.equipment import Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import LONGEST_TEXT
from winkeye.vision.decode import MAX_BYTES

P = ParamSpec("P")
T = TypeVar("T")

FORM_OVERHEAD_BYTES = 64 * 1024


def is_upload(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/")


async def work_on_upload(
    request: Request,
    site: Site,
    is_scorer: bool,
    job: Callable[Concatenate[Upload, P], T],
    *args: P.args,
    **kwargs: P.kwargs,
) -> tuple[str, T]:
    """The photo's name, and what the job made of it. A photo waits its turn in a temporary file, not in memory."""
    async with AsyncExitStack() as held:
        held.enter_context((site.scorers_uploads if is_scorer else site.spectators_uploads).take())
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
        if not is_scorer:
            # The scorer joins the pool's own queue, and so passes the spectators who are waiting here.
            await held.enter_async_context(site.photo_turns)
        upload = Upload(await photo.read(), name, corners_px)
        return name, await run_in_threadpool(lambda: site.hall.photo_workers.call(job, upload, *args, **kwargs))


def _corners(field: UploadFile | str | None) -> list[Point] | None:
    if isinstance(field, UploadFile):
        raise WinkeyeError("bad_corners", "The corners came as a file. Send them as a text field.")
    return validated(CornersBody, {"corners": parsed_json(field, "The field corners")}).corners if field else None
