"""The server's health, who is asking, and links to it."""

import io
from typing import Annotated, Literal

import segno
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from winkeye.api.access import Grants, Refusal, give_cookie, is_token
from winkeye.api.description import gives
from winkeye.api.links import Role
from winkeye.api.replies import Prepared
from winkeye.api.routes.stored_replies import ThisAsker
from winkeye.api.site import ThisSite
from winkeye.hall.tables.server_time import server_time_s
from winkeye.hall.tables.table_json import CameraJson, camera_to_json
from winkeye.rules.errors import WinkeyeError

router = APIRouter(tags=["the server"])


class TableHealth(BaseModel):
    table: int
    camera: CameraJson | None
    trouble: str | None


class Health(BaseModel):
    status: Literal["ok", "trouble"]
    version: str
    viewers: int
    tables: list[TableHealth]
    notices: list[str] = Field(description="Damage that has been repaired, and why backups are failing.")


class DemoSession(BaseModel):
    desk_port: int | None = Field(description="Of the desk that is playing it.")


class Session(BaseModel):
    scorer: bool
    table: int | None = Field(description="The table whose link this browser has opened.")
    may_upload: bool
    desk: bool = Field(description="Whether the server has a desk. The demo's has none.")
    demo: DemoSession | None
    url: str
    server_time_s: float


@router.get("/api/health")
async def health(request: Request, site: ThisSite) -> Health:
    """The server's state, and each table's camera's."""
    tables = [
        TableHealth(table=number, camera=camera_to_json(table.camera), trouble=table.display.trouble)
        for number, table in site.hall.tables.items()
    ]
    troubled = any(table.trouble or (table.camera and table.camera["trouble"]) for table in tables)
    return Health(
        status="trouble" if troubled else "ok",
        version=request.app.version,
        viewers=site.viewers.taken,
        tables=tables,
        notices=await run_in_threadpool(site.hall.notices),
    )


@router.get("/api/session")
async def session(request: Request, site: ThisSite, refusal: Refusal, grants: Grants) -> Session:
    """Whether this browser is the scorer's, the spectators' link, and the server's time."""
    return Session(
        scorer=not refusal,
        table=next((grant.table for grant in grants if grant.role is Role.PLAYERS), None),
        may_upload=not (refusal and site.settings.uploads_need_token),
        desk=request.app.state.desk is not None,
        demo=DemoSession(desk_port=site.settings.desk_port) if site.settings.is_demo else None,
        url=site.settings.url,
        server_time_s=round(server_time_s(), 3),
    )


@router.get("/api/qr.svg", response_class=Response, responses=gives("image/svg+xml"))
async def qr_code(
    site: ThisSite, asker: ThisAsker, path: Annotated[str, Query(pattern="^/[A-Za-z0-9/]{0,60}$")] = "/"
) -> Response:
    """A QR code of the spectators' link to one of the pages."""
    url = site.settings.url + path

    def work() -> Prepared:
        svg = io.BytesIO()
        segno.make_qr(url).save(svg, kind="svg", light="white", omitsize=True)
        return Prepared.of(svg.getvalue(), "image/svg+xml")

    return await asker.reply("links", work, url)


@router.get("/scorer", include_in_schema=False)
async def become_scorer(request: Request, site: ThisSite, token: str = "") -> Response:
    """The redirect takes the token out of the address bar, which may be on a projector."""
    if not is_token(token, site.settings):
        raise WinkeyeError("unauthorised", "That isn't this server's token. Scan the scorer's code at the desk.")
    response = RedirectResponse("/", 303)
    give_cookie(request, response, site.settings)
    return response
