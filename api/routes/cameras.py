"""Setting up a table's camera."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import gives, takes
from winkeye.api.requests import CameraChoice, CornersBody, KeepingChoice, MatChoice
from winkeye.api.routes import phones, rehearsal
from winkeye.api.routes.games import GameId
from winkeye.api.site import ThisSite, ThisTable
from winkeye.hall.tables.table_json import CameraJson, camera_to_json
from winkeye.recorder.cameras.addresses import SourceKind, parse_source
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.keeping.kept_frames import MOST_BYTES, KeptFrames, KeptGame
from winkeye.recorder.keeping.reports import report_of
from winkeye.recorder.mat_size import parse_mat
from winkeye.recorder.watching.outputs import Check
from winkeye.rules.equipment import Mat, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.shapes import About

scorers = APIRouter(prefix="/api", tags=["cameras"], dependencies=SCORER_ONLY)


class CameraSetupJson(CameraJson):
    kind: SourceKind
    checks: Sequence[Check]
    outline: Annotated[list[Point] | None, About("The mat's corners as they are taken to be, in the camera's pixels.")]
    corners: Annotated[Sequence[Point] | None, About("The corners that the scorer set.")]
    mat: Mat


class UsbCamera(BaseModel):
    source: str
    label: str
    mode: CaptureMode | None
    table: int | None


class Keeping(BaseModel):
    on: bool
    most_bytes: int = Field(description="For this table. Past it, the oldest games' frames are deleted.")
    games: list[KeptGame]
    trouble: str | None


@scorers.get("/cameras")
def usb_cameras(site: ThisSite) -> list[UsbCamera]:
    """The cameras that are plugged in to the server. Each is tried, which takes a few seconds."""
    return [
        UsbCamera(source=source.target, label=source.label, mode=mode, table=table)
        for source, mode, table in site.hall.usb_cameras()
    ]


@scorers.get("/tables/{table}/camera")
def camera_setup(site: ThisSite, table: ThisTable) -> CameraSetupJson | None:
    """The table's camera, the mat's outline in its picture, and the verdict on the set-up. Null with no camera."""
    state, camera = table.camera, site.hall.cameras.get(table.number)
    if not (state and camera and (shown := camera_to_json(state))):
        return None
    setup = camera.setup.fitting(state.mode.size_px) if state.mode else camera.setup
    return {
        **shown,
        "kind": camera.source.kind,
        "checks": state.status.checks if state.status else (),
        "outline": setup.outline_px,
        "corners": setup.corners.pixels if setup.corners else None,
        "mat": setup.mat,
    }


@scorers.put("/tables/{table}/camera", openapi_extra=takes(CameraChoice))
def choose_camera(site: ThisSite, table: ThisTable, body: JsonBody) -> CameraSetupJson | None:
    """Give the table a camera, or none. One that gives no picture is refused."""
    text = validated(CameraChoice, body).source
    source = None if text is None else parse_source(text)
    if source and source.kind is SourceKind.FILE:
        raise WinkeyeError(
            "bad_camera",
            'Give a USB camera\'s number, "phone", or an address that begins with rtsp:// or http://. '
            "A video file can be played only with `winkeye serve --camera`.",
        )
    if source and source.kind is SourceKind.PHONE:
        phones.choose_phone(site, table)
    else:
        site.hall.choose_camera(table, source)
    return camera_setup(site, table)


@scorers.put("/tables/{table}/camera/corners", openapi_extra=takes(CornersBody))
def set_corners(site: ThisSite, table: ThisTable, body: JsonBody) -> CameraSetupJson | None:
    """Say where the mat's corners are, in the camera's own pixels."""
    site.hall.camera(table).set_corners(validated(CornersBody, body).corners)
    return camera_setup(site, table)


@scorers.put("/tables/{table}/camera/mat", openapi_extra=takes(MatChoice))
def set_mat(site: ThisSite, table: ThisTable, body: JsonBody) -> CameraSetupJson | None:
    """Say what size the table's mat is, for its camera and its photos."""
    site.hall.set_mat(table, parse_mat(validated(MatChoice, body).mat))
    return camera_setup(site, table)


@scorers.get("/tables/{table}/camera/picture", response_class=Response, responses=gives("image/jpeg"))
def camera_picture(site: ThisSite, table: ThisTable) -> Response:
    """The newest frame, at most 1920 pixels across."""
    return Response(site.hall.camera(table).picture(), media_type="image/jpeg")


@scorers.get("/tables/{table}/camera/keeping")
def kept_frames(site: ThisSite, table: ThisTable) -> Keeping:
    """Whether the table keeps the frames that its camera judged by, and the games that have some."""
    camera, kept_frames = site.hall.cameras.get(table.number), KeptFrames(site.hall.database.folder, table.number)
    trouble = camera.kept_frames.trouble if camera and kept_frames.is_on else None
    return Keeping(on=kept_frames.is_on, most_bytes=MOST_BYTES, games=kept_frames.games(), trouble=trouble)


@scorers.put("/tables/{table}/camera/keeping", openapi_extra=takes(KeepingChoice))
def keep_frames(site: ThisSite, table: ThisTable, body: JsonBody) -> Keeping:
    """Start or stop keeping them. Those that have been kept stay."""
    KeptFrames(site.hall.database.folder, table.number).turn(validated(KeepingChoice, body).on)
    return kept_frames(site, table)


@scorers.delete("/tables/{table}/camera/keeping")
def delete_frames(site: ThisSite, table: ThisTable) -> Keeping:
    """Delete the table's kept frames. Its games aren't touched."""
    KeptFrames(site.hall.database.folder, table.number).clear()
    return kept_frames(site, table)


@scorers.get("/games/{id}/report", response_class=Response, responses=gives("application/zip"))
def save_report(site: ThisSite, game_id: GameId) -> Response:
    """One file of the game's kept frames, its record and the scorer's corrections, for `winkeye record`."""
    stored = site.hall.game(game_id)
    parts = report_of(stored, KeptFrames(site.hall.database.folder, stored.table).folder_of(stored))
    name = f"winkeye-report-{stored.id}.zip"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return StreamingResponse(parts, media_type="application/zip", headers=headers)


scorers.include_router(rehearsal.router)
router = APIRouter()
router.include_router(scorers)
router.include_router(phones.router)
