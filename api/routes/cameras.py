"""Setting up a table's camera."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel

from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import gives, takes
from winkeye.api.requests import CameraChoice, CornersBody, MatChoice
from winkeye.api.site import ThisSite, ThisTable
from winkeye.recorder.cameras.addresses import SourceKind, parse_source
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.cameras.seam import Check
from winkeye.recorder.mat_size import parse_mat
from winkeye.recorder.tables.table_json import CameraJson, camera_to_json
from winkeye.rules.equipment import Mat, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.shapes import About

router = APIRouter(prefix="/api", tags=["cameras"], dependencies=SCORER_ONLY)


class CameraSetupJson(CameraJson):
    checks: Sequence[Check]
    outline: Annotated[list[Point] | None, About("The mat's corners as they are taken to be, in the camera's pixels.")]
    corners: Annotated[Sequence[Point] | None, About("The corners that the scorer set.")]
    mat: Mat


class UsbCamera(BaseModel):
    source: str
    label: str
    mode: CaptureMode | None
    table: int | None


@router.get("/cameras")
def usb_cameras(site: ThisSite) -> list[UsbCamera]:
    """The cameras that are plugged in to the server. Each is tried, which takes a few seconds."""
    return [
        UsbCamera(source=source.target, label=source.label, mode=mode, table=table)
        for source, mode, table in site.hall.usb_cameras()
    ]


@router.get("/tables/{table}/camera")
def camera_setup(site: ThisSite, table: ThisTable) -> CameraSetupJson | None:
    """The table's camera, the mat's outline in its picture, and the verdict on the set-up. Null with no camera."""
    state, camera = table.camera, site.hall.cameras.get(table.number)
    if not (state and camera and (shown := camera_to_json(state))):
        return None
    setup = camera.setup.fitting(state.mode.size_px) if state.mode else camera.setup
    return {
        **shown,
        "checks": state.status.checks if state.status else (),
        "outline": setup.outline_px,
        "corners": setup.corners.pixels if setup.corners else None,
        "mat": setup.mat,
    }


@router.put("/tables/{table}/camera", openapi_extra=takes(CameraChoice))
def choose_camera(site: ThisSite, table: ThisTable, body: JsonBody) -> CameraSetupJson | None:
    """Give the table a camera, or none. One that gives no picture is refused."""
    text = validated(CameraChoice, body).source
    source = None if text is None else parse_source(text)
    if source and source.kind is SourceKind.FILE:
        raise WinkeyeError(
            "bad_camera",
            "Give a USB camera's number, or an address that begins with rtsp:// or http://. "
            "A video file can be played only with `winkeye serve --camera`.",
        )
    site.hall.choose_camera(table, source)
    return camera_setup(site, table)


@router.put("/tables/{table}/camera/corners", openapi_extra=takes(CornersBody))
def set_corners(site: ThisSite, table: ThisTable, body: JsonBody) -> CameraSetupJson | None:
    """Say where the mat's corners are, in the camera's own pixels."""
    site.hall.camera(table).set_corners(validated(CornersBody, body).corners)
    return camera_setup(site, table)


@router.put("/tables/{table}/camera/mat", openapi_extra=takes(MatChoice))
def set_mat(site: ThisSite, table: ThisTable, body: JsonBody) -> CameraSetupJson | None:
    """Say what size the table's mat is, for its camera and its photos."""
    site.hall.set_mat(table, parse_mat(validated(MatChoice, body).mat))
    return camera_setup(site, table)


@router.get("/tables/{table}/camera/picture", response_class=Response, responses=gives("image/jpeg"))
def camera_picture(site: ThisSite, table: ThisTable) -> Response:
    """The newest frame, at most 1920 pixels across."""
    return Response(site.hall.camera(table).picture(), media_type="image/jpeg")
