"""Scoring a photo or a position. Nothing is stored."""

import base64
import re
from dataclasses import asdict
from functools import partial
from typing import Annotated, cast

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from pydantic import Json as JsonText
from starlette.datastructures import UploadFile
from typing_extensions import TypedDict

from winkeye.api import limits
from winkeye.api.access import Refusal
from winkeye.api.bodies import JsonBody, json_body, validated, within_limits
from winkeye.api.description import gives, takes
from winkeye.api.requests import Editing, PhotoForm, Settlement
from winkeye.api.site import Site, ThisSite
from winkeye.api.uploads import is_upload, work_on_upload
from winkeye.hall.tables.evidence import pot_pixel
from winkeye.readings.editing import Edit, edited
from winkeye.readings.given_results import GivenResultJson, WorkedResultJson, worked_out
from winkeye.readings.reading_json import SavedReadingJson, reading_from_json, reading_to_json
from winkeye.recorder.mat_size import parse_mat
from winkeye.recorder.misreadings import report_of
from winkeye.recorder.photos import Upright, read_upload, upright_copy
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.position_json import GivenPositionJson
from winkeye.rules.formats.shapes import About, Json, Of
from winkeye.vision.decode import MAX_BYTES

# A report is made in memory. This holds whatever photos could be read, and their readings.
MOST_REPORT_BYTES = MAX_BYTES + 4 * limits.MOST_JSON_BYTES

router = APIRouter(prefix="/api/score", tags=["scoring"])


class PhotoJson(TypedDict):
    """An upright copy that any browser can show. It may be smaller than the photo, whose size is given."""

    jpeg: Annotated[str, About("A data: URL.")]
    width_px: int
    height_px: int


class ReportForm(BaseModel):
    photo: list[bytes] = Field(min_length=1, description="Up to four files.")
    as_read: JsonText[Json] = Field(description="The reading as it first came.")
    corrected: JsonText[Json] = Field(description="The reading once it was answered and edited.")
    mat: str = Field("", description="The mat's size, if it isn't the usual.")


class ReadingJson(SavedReadingJson, total=False):
    mat: Annotated[Annotated[Json, Of(Mat)] | None, About("With ?picture=true.")]
    px_per_mm: Annotated[float | None, About("With ?picture=true.")]
    pot_pixel: Annotated[Point | None, About("With ?picture=true: roughly where the pot stands.")]
    picture: Annotated[PhotoJson | None, About("With ?picture=true.")]
    marked_up: Annotated[str | None, About("With ?marked_up=true: a JPEG, as a data: URL.")]


@router.post("", response_model=ReadingJson, openapi_extra=takes(GivenPositionJson, PhotoForm))
async def score(
    request: Request, site: ThisSite, refusal: Refusal, picture: bool = False, marked_up: bool = False
) -> JSONResponse:
    """Read up to four photos of one position, or score a position."""
    if not is_upload(request):
        position = await json_body(request)
        async with site.position_turns:
            return JSONResponse(await run_in_threadpool(lambda: reading_to_json(reading_from_json(position))))
    _check_may_upload(site, refusal)
    job = partial(read_upload, with_upright=picture, with_marks=marked_up)
    upload, read = await work_on_upload(request, site, not refusal, job)
    reply = cast(ReadingJson, reading_to_json(read.reading, upload.photos[0].name))
    if read.upright:
        reply["picture"] = _photo_to_json(read.upright)
        reply |= {"mat": asdict(read.mat) if read.mat else None, "px_per_mm": round(read.px_per_mm, 3)}
        reply["pot_pixel"] = pot_pixel(read.reading.position)
    if read.marked_up_jpeg:
        reply["marked_up"] = data_url(read.marked_up_jpeg)
    return JSONResponse(reply)


@router.post("/upright", response_model=PhotoJson, openapi_extra=takes(form=PhotoForm))
async def upright(request: Request, site: ThisSite, refusal: Refusal) -> JSONResponse:
    """A photo as an upright JPEG, to tap the corners on when no mat was found."""
    _check_may_upload(site, refusal)
    _, photo = await work_on_upload(request, site, not refusal, upright_copy)
    return JSONResponse(_photo_to_json(photo))


@router.post("/settle", response_model=ReadingJson, openapi_extra=takes(Settlement))
async def settle_reading(site: ThisSite, body: JsonBody) -> JSONResponse:
    """Answer one of a reading's doubts, and get the reading that results."""
    asked = validated(Settlement, body)
    async with site.position_turns:
        return JSONResponse(
            await run_in_threadpool(
                lambda: reading_to_json(reading_from_json(asked.reading).settled(asked.doubt, asked.picks))
            )
        )


@router.post("/edit", response_model=ReadingJson, openapi_extra=takes(Editing))
async def edit_reading(site: ThisSite, body: JsonBody) -> JSONResponse:
    """Move, pot or restack a reading's winks, and get the reading that results."""
    asked = validated(Editing, body)
    changes = [Edit(**dict(change)) for change in asked.changes]
    mat = Mat(**dict(asked.mat)) if asked.mat else TOURNAMENT_MAT
    async with site.position_turns:
        return JSONResponse(
            await run_in_threadpool(lambda: reading_to_json(edited(reading_from_json(asked.reading), changes, mat)))
        )


@router.post("/result", openapi_extra=takes(GivenResultJson))
async def work_out_result(body: JsonBody) -> WorkedResultJson:
    """Check a typed score, or work one out from four counts of tiddlies or from the order of finishing."""
    return worked_out(body)


@router.post(
    "/report", response_class=Response, responses=gives("application/zip"), openapi_extra=takes(form=ReportForm)
)
async def report_misreading(request: Request, site: ThisSite, refusal: Refusal) -> Response:
    """One file of some photos, how they were read and how that was corrected. The server keeps no copy."""
    _check_may_upload(site, refusal)
    too_large = f"The photos are over {MOST_REPORT_BYTES // 2**20} MB in all. Report one photo at a time."
    with (site.spectators_uploads if refusal else site.scorers_uploads).take():
        async with (
            within_limits(request, MOST_REPORT_BYTES, too_large) as limited,
            limited.form(
                max_files=limits.MOST_PHOTOS_TOGETHER, max_fields=3, max_part_size=limits.MOST_JSON_BYTES
            ) as form,
        ):
            photos = [each for each in form.getlist("photo") if isinstance(each, UploadFile)]
            asked = validated(ReportForm, {**form, "photo": [await photo.read() for photo in photos]})
        names = [_name_in_report(photo.filename or "", number) for number, photo in enumerate(photos, 1)]
        readings = {"as-read.json": asked.as_read, "corrected.json": asked.corrected}
        documents = {name: reading | {"source": names[0]} for name, reading in readings.items()}
        pictures = dict(zip(names, asked.photo, strict=True))
        report = await run_in_threadpool(report_of, pictures, documents, parse_mat(asked.mat))
        return zip_reply("winkeye-report.zip", report)


def zip_reply(name: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(content, media_type="application/zip", headers=headers)


def _name_in_report(filename: str, number: int) -> str:
    return "".join(["photo", f"-{number}" if number > 1 else "", *re.findall(r"\.[a-z0-9]{1,5}\Z", filename.lower())])


def _check_may_upload(site: Site, refusal: WinkeyeError | None) -> None:
    if refusal and site.settings.uploads_need_token:
        raise refusal


def _photo_to_json(photo: Upright) -> PhotoJson:
    return {"jpeg": data_url(photo.jpeg), "width_px": photo.width_px, "height_px": photo.height_px}


def data_url(jpeg: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
