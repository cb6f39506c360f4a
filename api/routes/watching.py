"""Tables, for anyone."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, Depends, Request, Response

from winkeye.api.description import NOT_MODIFIED, gives
from winkeye.api.replies import tagged_json
from winkeye.api.routes import mat_pictures
from winkeye.api.site import ThisSite, ThisTable
from winkeye.hall.tables.table_json import TableStateJson

router = APIRouter(prefix="/api", tags=["watching"])
router.include_router(mat_pictures.router)


async def _seat(site: ThisSite) -> AsyncIterator[None]:
    with site.viewers.take():
        yield


@router.get("/tables", response_model=list[TableStateJson], responses=NOT_MODIFIED)
async def tables(request: Request, site: ThisSite) -> Response:
    """Every table's state."""
    snapshots = [table.snapshot for table in site.hall.tables.values()]
    body = b"[" + b",".join(snapshot.json for snapshot in snapshots) + b"]"
    return tagged_json(request, body, sum(snapshot.version for snapshot in snapshots))


@router.get("/tables/{table}", response_model=TableStateJson, responses=NOT_MODIFIED)
async def table_state(request: Request, table: ThisTable) -> Response:
    """One table's state."""
    snapshot = table.snapshot
    return tagged_json(request, snapshot.json, snapshot.version)


@router.get(
    "/tables/{table}/stream",
    response_class=Response,
    responses=gives("text/event-stream"),
    dependencies=[Depends(_seat)],
)
async def table_stream(site: ThisSite, table: ThisTable) -> Response:
    """Server-sent events: the whole state on connecting and on each change, and a `heartbeat` every 5 s."""
    return site.channels[table.number].response()


@router.get("/stream", response_class=Response, responses=gives("text/event-stream"), dependencies=[Depends(_seat)])
async def every_table_stream(site: ThisSite) -> Response:
    """The same for every table on one connection. Each event is one table's state."""
    return site.every_table.response()
