"""A phone's link, its page, and the frames that it sends."""

import hmac
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

import segno
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from winkeye.api import limits
from winkeye.api.access import SCORER_ONLY, Bearer, Refusal, guard
from winkeye.api.bodies import within_limits
from winkeye.api.page import Page
from winkeye.api.phones.secure_port import with_secure_port
from winkeye.api.site import Settings, Site, ThisSite, ThisTable
from winkeye.hall.tables.camera import Camera
from winkeye.hall.tables.table import Table
from winkeye.recorder.cameras.addresses import new_phone
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.cameras.phones import Posted
from winkeye.recorder.watching.outputs import Check
from winkeye.rules.equipment import Point
from winkeye.rules.errors import WinkeyeError

PHONE_PAGE = Page("cameras/phone.js", ("css/setup.css",), css_class="phone-page")

router = APIRouter(tags=["cameras"], lifespan=with_secure_port)

_choosing = threading.Lock()
_seats: dict[int, limits.Seats] = defaultdict(
    lambda: limits.Seats(limits.MOST_FRAMES_AT_ONCE, "That frame was dropped. Send one at a time.")
)
_JPEG_BODY = {"required": True, "content": {"image/jpeg": {"schema": {"type": "string", "format": "binary"}}}}


class CameraLink(BaseModel):
    url: str
    key: str = Field(description="Serves as a bearer token, for this table's frames alone.")
    qr: str = Field(description="The link's QR code, as a data: URL.")


class Aim(BaseModel):
    mode: CaptureMode | None
    outline: list[Point] | None = Field(description="The mat's corners, in the pixels of `mode`.")
    sees_mat: bool
    status: str
    checks: Sequence[Check]
    trouble: str | None


def choose_phone(site: Site, table: Table, afresh: bool = False) -> None:
    """A table that has a phone keeps it and its link, unless `afresh`."""
    with _choosing:
        if afresh:
            site.hall.choose_camera(table, None)
        if not ((camera := site.hall.cameras.get(table.number)) and camera.inbox):
            site.hall.choose_camera(table, new_phone())


@router.get("/api/tables/{table}/camera/link", dependencies=SCORER_ONLY)
def camera_link(site: ThisSite, table: ThisTable, response: Response) -> CameraLink:
    """The link that makes a phone this table's camera."""
    response.headers["Cache-Control"] = "no-store"
    key = _key_for(_phone_at(site, table), site.settings)
    # What follows a # is never sent, so no log holds it.
    url = f"{site.settings.nearest_url}/tables/{table.number}/phone#{key}"
    return CameraLink(url=url, key=key, qr=segno.make_qr(url).svg_data_uri(light="white", omitsize=True))


@router.delete("/api/tables/{table}/camera/link", dependencies=SCORER_ONLY)
def cancel_camera_link(site: ThisSite, table: ThisTable, response: Response) -> CameraLink:
    """Cancel the phone's link, and make a new one. The mat is then looked for afresh."""
    _phone_at(site, table)
    choose_phone(site, table, afresh=True)
    return camera_link(site, table, response)


async def _scorer_or_its_phone(request: Request, site: ThisSite, refusal: Refusal, bearer: Bearer) -> None:
    cameras = [each for number, each in site.hall.cameras.items() if str(number) == request.path_params["table"]]
    keys = [_key_for(camera, site.settings).encode() for camera in cameras if camera.inbox]
    if refusal and not (bearer and any(hmac.compare_digest(bearer.credentials.encode(), key) for key in keys)):
        raise refusal


@router.post(
    "/api/tables/{table}/camera/frames",
    dependencies=guard(_scorer_or_its_phone),
    openapi_extra={"requestBody": _JPEG_BODY},
)
async def send_frame(
    request: Request,
    site: ThisSite,
    table: ThisTable,
    sender: Annotated[str, Query(max_length=64, description="Tells two phones with one link apart.")] = "",
    battery: Annotated[float | None, Query(ge=0, le=1, description="The share left, if it isn't charging.")] = None,
) -> Aim:
    """One frame from the table's phone. The reply is for aiming it, and is of the frames before."""
    camera, began_s = _phone_at(site, table), time.monotonic()
    assert camera.inbox
    too_large = f"That frame is over {limits.MOST_FRAME_BYTES // 2**20} MB. Send it at a lower quality."
    with _seats[table.number].take():
        async with within_limits(request, limits.MOST_FRAME_BYTES, too_large, limits.LONGEST_FRAME_S) as limited:
            jpeg = await limited.body()
        await run_in_threadpool(camera.inbox.put, Posted(jpeg, began_s), sender, battery)
    state = table.camera
    mode, status = (state.mode, state.status) if state else (None, None)
    return Aim(
        mode=mode,
        outline=camera.setup.fitting(mode.size_px).outline_px if mode else None,
        sees_mat=bool(status and status.sees_mat),
        status=status.words if status else "Looking for the mat.",
        checks=status.checks if status else (),
        trouble=state.trouble if state and status else None,
    )


@router.get("/tables/{table}/phone", include_in_schema=False)
async def phone_page(_: ThisTable) -> Response:
    return PHONE_PAGE.response()


@router.get("/tables/{table}/phone/secure", include_in_schema=False)
async def to_secure_page(request: Request, site: ThisSite, table: ThisTable) -> Response:
    """The browser carries the link's key across."""
    _phone_at(site, table)
    port = await request.app.state.secure_port.number()
    return RedirectResponse(request.url.replace(scheme="https", port=port, path=f"/tables/{table.number}/phone"))


def _phone_at(site: Site, table: Table) -> Camera:
    if (camera := site.hall.cameras.get(table.number)) and camera.inbox:
        return camera
    raise WinkeyeError(
        "bad_camera", f"Table {table.number}'s camera isn't a phone. Choose one in its set-up, and scan the code there."
    )


def _key_for(camera: Camera, settings: Settings) -> str:
    """A new token cancels it too."""
    return hmac.new(settings.token.encode(errors="replace"), camera.source.target.encode(), "sha256").hexdigest()[:24]
