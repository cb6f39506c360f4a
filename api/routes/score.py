"""Scoring a photo or a position. Nothing is stored."""

import base64
from dataclasses import asdict

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from winkeye.api.access import Refusal
from winkeye.api.bodies import JsonBody, json_body, validated
from winkeye.api.description import takes
from winkeye.api.models.positions import Photo, Reading
from winkeye.api.models.requests import Editing, GivenPosition, PhotoForm, Settlement
from winkeye.api.site import Site, ThisSite
from winkeye.api.uploads import is_upload, work_on_upload
from winkeye.readings.editing import Edit, edited
from winkeye.readings.reading_json import reading_from_json, reading_to_json
from winkeye.recorder.photos import Upright, read_upload, upright_copy
from winkeye.recorder.tables.evidence import pot_pixel
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.position_json import Json

router = APIRouter(prefix="/api/score", tags=["scoring"])


@router.post("", response_model=Reading, openapi_extra=takes(GivenPosition, PhotoForm))
async def score(
    request: Request, site: ThisSite, refusal: Refusal, picture: bool = False, marked_up: bool = False
) -> JSONResponse:
    """Read a photo of the mat, or score a position."""
    if not is_upload(request):
        position = await json_body(request)
        async with site.position_turns:
            return JSONResponse(await run_in_threadpool(lambda: reading_to_json(reading_from_json(position))))
    _check_may_upload(site, refusal)
    name, read = await work_on_upload(request, site, not refusal, read_upload, picture, marked_up)
    reply = reading_to_json(read.reading, name)
    if read.upright:
        reply["picture"] = _photo_to_json(read.upright)
        reply |= {"mat": asdict(read.mat) if read.mat else None, "px_per_mm": round(read.px_per_mm, 3)}
        reply["pot_pixel"] = pot_pixel(read.reading.position)
    if read.marked_up_jpeg:
        reply["marked_up"] = _data_url(read.marked_up_jpeg)
    return JSONResponse(reply)


@router.post("/upright", response_model=Photo, openapi_extra=takes(form=PhotoForm))
async def upright(request: Request, site: ThisSite, refusal: Refusal) -> JSONResponse:
    """A photo as an upright JPEG, to tap the corners on when no mat was found."""
    _check_may_upload(site, refusal)
    _, photo = await work_on_upload(request, site, not refusal, upright_copy)
    return JSONResponse(_photo_to_json(photo))


@router.post("/settle", response_model=Reading, openapi_extra=takes(Settlement))
async def settle_reading(site: ThisSite, body: JsonBody) -> JSONResponse:
    """Answer one of a reading's doubts, and get the reading that results."""
    asked = validated(Settlement, body)
    async with site.position_turns:
        return JSONResponse(
            await run_in_threadpool(
                lambda: reading_to_json(reading_from_json(asked.reading).settled(asked.doubt, asked.picks))
            )
        )


@router.post("/edit", response_model=Reading, openapi_extra=takes(Editing))
async def edit_reading(site: ThisSite, body: JsonBody) -> JSONResponse:
    """Move, pot or restack a reading's winks, and get the reading that results."""
    asked = validated(Editing, body)
    changes = [Edit(**dict(change)) for change in asked.changes]
    async with site.position_turns:
        return JSONResponse(
            await run_in_threadpool(lambda: reading_to_json(edited(reading_from_json(asked.reading), changes)))
        )


def _check_may_upload(site: Site, refusal: WinkeyeError | None) -> None:
    if refusal and site.settings.uploads_need_token:
        raise refusal


def _photo_to_json(photo: Upright) -> Json:
    return {"jpeg": _data_url(photo.jpeg), "width_px": photo.width_px, "height_px": photo.height_px}


def _data_url(jpeg: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
