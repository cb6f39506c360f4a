"""Setting up a table's camera."""

from dataclasses import asdict

from fastapi import APIRouter, Response

from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import gives, takes
from winkeye.api.models.requests import CameraChoice, CornersBody
from winkeye.api.models.tables import CameraSetup, UsbCamera
from winkeye.api.site import ThisSite, ThisTable
from winkeye.recorder.cameras.addresses import SourceKind, parse_source
from winkeye.recorder.tables.table_json import camera_to_json
from winkeye.rules.errors import WinkeyeError

router = APIRouter(prefix="/api", tags=["cameras"], dependencies=SCORER_ONLY)


@router.get("/cameras")
def usb_cameras(site: ThisSite) -> list[UsbCamera]:
    """The cameras that are plugged in to the server. Each is tried, which takes a few seconds."""
    return [
        UsbCamera(source=source.target, label=source.label, mode=mode, table=table)
        for source, mode, table in site.hall.usb_cameras()
    ]


@router.get("/tables/{table}/camera")
def camera_setup(site: ThisSite, table: ThisTable) -> CameraSetup | None:
    """The table's camera, the mat's outline in its picture, and the verdict on the set-up. Null with no camera."""
    state, camera = table.camera, site.hall.cameras.get(table.number)
    if not (state and camera):
        return None
    setup = camera.setup.fitting(state.mode.size_px) if state.mode else camera.setup
    details = {
        "checks": [asdict(check) for check in state.status.checks] if state.status else [],
        "outline": setup.outline_px,
        "corners": setup.corners.pixels if setup.corners else None,
    }
    return CameraSetup.model_validate((camera_to_json(state) or {}) | details)


@router.put("/tables/{table}/camera", openapi_extra=takes(CameraChoice))
def choose_camera(site: ThisSite, table: ThisTable, body: JsonBody) -> CameraSetup | None:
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
def set_corners(site: ThisSite, table: ThisTable, body: JsonBody) -> CameraSetup | None:
    """Say where the mat's corners are, in the camera's own pixels."""
    site.hall.camera(table).set_corners(validated(CornersBody, body).corners)
    return camera_setup(site, table)


@router.get("/tables/{table}/camera/picture", response_class=Response, responses=gives("image/jpeg"))
def camera_picture(site: ThisSite, table: ThisTable) -> Response:
    """The newest frame, at most 1920 pixels across."""
    return Response(site.hall.camera(table).picture(), media_type="image/jpeg")
