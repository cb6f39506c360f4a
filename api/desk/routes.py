"""The desk's page and routes. They need the token even at loopback, which is where a tunnel's visitors come from."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date
from pathlib import Path as FilePath
from typing import Annotated, Any

from fastapi import APIRouter, BackgroundTasks, Depends, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from winkeye.api import limits
from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, parsed_json, validated
from winkeye.api.description import gives, takes
from winkeye.api.desk.files import plain_name, receive_file
from winkeye.api.desk.reception import Reception
from winkeye.api.desk.state import Code, DeskState, RestorePreview, codes_of, preview_of, state_of
from winkeye.api.page import Page
from winkeye.api.routes.server import become_scorer
from winkeye.api.serving.network import LOOPBACK, checked_public_url
from winkeye.hall.desk.desk import no_room
from winkeye.hall.desk.notes import Publishing
from winkeye.hall.storage.backups import FOLDER_NAME, back_up, kept_backups
from winkeye.hall.storage.restoring import compare, make_ready
from winkeye.hall.tables.headings import new_heading
from winkeye.recorder.mat_size import parse_mat
from winkeye.rules.errors import WinkeyeError

_SQLITE = "application/vnd.sqlite3"
_TAKES_A_FILE: dict[str, Any] = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
}


class ReachChange(BaseModel):
    """What is left out stays as it was."""

    lan: bool | None = Field(None, description="Whether phones may join.")
    public_url: str | None = Field(None, max_length=300, description="As for --public-url. Null or blank removes it.")
    hall_address: str | None = Field(None, description="One of `networks` for phones to use. Null lets winkeye choose.")


async def _reception(request: Request, response: Response) -> Reception:
    response.headers["Cache-Control"] = "no-store"
    reception: Reception | None = request.app.state.desk
    if reception is None:
        raise WinkeyeError("not_found", "The demo has no desk. Start `winkeye` with no command to open one.")
    return reception


ThisReception = Annotated[Reception, Depends(_reception)]


def _new_folder(reception: ThisReception) -> Iterator[FilePath]:
    folder = reception.desk.new_folder()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


NewFolder = Annotated[FilePath, Depends(_new_folder)]
"""It is removed once the reply has been sent."""
TableNumber = Annotated[int, Path(ge=1, le=limits.MOST_TABLES)]

api = APIRouter(prefix="/api/desk", tags=["the desk"], dependencies=SCORER_ONLY)


@api.get("")
def desk_state(reception: ThisReception) -> DeskState:
    """The tables, the network, and the work in hand."""
    return state_of(reception)


@api.patch("", openapi_extra=takes(ReachChange))
async def change_reach(request: Request, reception: ThisReception, body: JsonBody) -> DeskState:
    """Let phones join or shut them out, or set the address for the hall or the public."""
    asked = validated(ReachChange, body)
    url = checked_public_url(text) if (text := (asked.public_url or "").strip()) else None
    if (
        asked.lan is False
        and reception.reach.is_open
        and request.scope["server"][0].removeprefix("::ffff:") != LOOPBACK
    ):
        message = "That would shut out this page too. Start winkeye again on the laptop, and use the desk that opens."
        raise WinkeyeError("not_from_here", message)
    if "hall_address" in asked.model_fields_set:
        reception.choose_address(asked.hall_address)
    if asked.lan is not None:
        await reception.let_phones_join(asked.lan)
    if "public_url" in asked.model_fields_set:
        reception.set_public_url(url)
    return await run_in_threadpool(state_of, reception)


@api.get("/codes")
def desk_codes(reception: ThisReception) -> list[Code]:
    """The spectators', the scorer's and each table's link, with its QR code."""
    return codes_of(reception)


@api.put("/tables/{table}")
def use_table(reception: ThisReception, table: TableNumber) -> DeskState:
    """Add a table, or bring a retired one back."""
    reception.site.hall.use_table(table)
    return state_of(reception)


@api.delete("/tables/{table}")
async def retire_table(reception: ThisReception, table: TableNumber) -> DeskState:
    """Take a table off the pages. Its games stay."""
    site = reception.site
    if table in site.hall.tables:
        await run_in_threadpool(site.hall.retire_table, site.hall.tables[table])
        site.end_streams(table)
    return await run_in_threadpool(state_of, reception)


@api.get("/backup", response_class=Response, responses=gives(_SQLITE))
def save_backup(reception: ThisReception, folder: NewFolder) -> Response:
    """The whole database, with cameras' passwords."""
    back_up(reception.desk.folder, out := folder / f"winkeye-{date.today()}.sqlite3")
    return FileResponse(out, filename=out.name, media_type=_SQLITE, headers={"Cache-Control": "no-store"})


async def _ready_backup(
    request: Request,
    reception: ThisReception,
    folder: NewFolder,
    kept: Annotated[str | None, Query(description="The name of one in `backups`, to be used for the body.")] = None,
) -> FilePath:
    copy, data = folder / "backup.sqlite3", reception.desk.folder
    if kept is None:
        await receive_file(request, copy)
    elif kept not in [each.name for each in await run_in_threadpool(kept_backups, data)]:
        raise WinkeyeError("not_found", "That backup is no longer kept. Choose another.")
    else:
        try:
            await run_in_threadpool(shutil.copyfile, data / FOLDER_NAME / kept, copy)
        except OSError as error:
            raise no_room(error) from None
    await run_in_threadpool(make_ready, copy)
    return copy


ReadyBackup = Annotated[FilePath, Depends(_ready_backup)]


@api.post("/restore/preview", openapi_extra=_TAKES_A_FILE)
def preview_restore(reception: ThisReception, ready: ReadyBackup) -> RestorePreview:
    """What a backup holds, and what restoring it would lose. Nothing is changed."""
    return preview_of(compare(reception.desk.folder, ready))


@api.post("/restore", openapi_extra=_TAKES_A_FILE)
async def restore_backup(request: Request, reception: ThisReception, ready: ReadyBackup) -> DeskState:
    """Replace every game, tournament and table with a backup's. What was there is backed up first.

    Every reply's `Winkeye-Restores` header then rises. A write that sends an earlier value gets 412 `restored`.
    """
    # The first look may find only the end of an empty body.
    if await request.is_disconnected() or await request.is_disconnected():
        raise ClientDisconnect
    await reception.restore(ready)
    return await run_in_threadpool(state_of, reception)


@api.post("/imports", openapi_extra=_TAKES_A_FILE)
async def import_file(
    request: Request,
    reception: ThisReception,
    name: Annotated[str, Query(max_length=1000, description="The file's name.")] = "The file",
    game: Annotated[str, Query(description="For a video: JSON with `players`, `match`, `mode` and `first`.")] = "{}",
    mat: Annotated[str | None, Query(description="For a video: the mat's size, if it isn't the usual.")] = None,
) -> DeskState:
    """Begin to import a file of records, or a video. `imports` then gives its progress."""
    heading, size = new_heading(parsed_json(game, "The field game")), parse_mat(mat)
    with ExitStack() as unless_taken:
        unless_taken.callback(shutil.rmtree, folder := reception.desk.new_folder(), ignore_errors=True)
        await receive_file(request, path := folder / plain_name(name))
        reception.desk.importer.add(path, heading, size)
        unless_taken.pop_all()
    return await run_in_threadpool(state_of, reception)


@api.delete("/imports/{id}")
def drop_import(reception: ThisReception, import_id: Annotated[int, Path(alias="id")]) -> DeskState:
    """Give up an import, or take a finished one off the list."""
    reception.desk.importer.drop(import_id)
    return state_of(reception)


@api.put("/publishing", openapi_extra=takes(Publishing))
def start_publishing(reception: ThisReception, body: JsonBody) -> DeskState:
    """Begin to make the static site."""
    asked = validated(Publishing, body)
    # Windows' "Copy as path" adds quotes.
    folder = os.path.expanduser(asked.folder.strip().strip('"'))  # noqa: PTH111 (Path's raises for an unknown user)
    if not (FilePath(folder).is_absolute() and folder.isprintable()):
        example = FilePath.home() / "winkeye-site"
        raise WinkeyeError("bad_folder", f"Give the folder's whole path on the laptop, such as {example}.")
    reception.desk.publish(asked.model_copy(update={"folder": folder}))
    return state_of(reception)


@api.delete("/publishing")
def stop_publishing(reception: ThisReception) -> DeskState:
    """Stop keeping the site up to date. Its folder stays."""
    reception.desk.stop_publishing()
    return state_of(reception)


@api.post("/demo")
def play_demo(reception: ThisReception) -> DeskState:
    """Play the demo from its beginning, as table 1 of a server at `demo_port`."""
    reception.play_demo()
    return state_of(reception)


@api.delete("/demo")
def stop_demo(reception: ThisReception) -> DeskState:
    """Stop the demo."""
    reception.demo.stop()
    return state_of(reception)


@api.post("/stop")
def stop_server(reception: ThisReception, afterwards: BackgroundTasks) -> DeskState:
    """Stop winkeye, as Ctrl-C does."""
    afterwards.add_task(reception.server.stop)
    return state_of(reception)


DESK_PAGE = Page(
    "desk/desk.js", ("desk/desk.css",), advice="check that winkeye is running and JavaScript is on, then reload"
)
CODES_PAGE = Page(
    "desk/codes.js", ("desk/desk.css",), advice="check that winkeye is running and JavaScript is on, then reload"
)

router = APIRouter()
router.include_router(api)


@router.get("/desk", include_in_schema=False)
async def desk_page(request: Request, reception: ThisReception, token: str | None = None) -> Response:
    if token is None:
        return DESK_PAGE.response()
    response = await become_scorer(request, reception.site, token)
    response.headers["Location"] = "/desk"
    return response


@router.get("/desk/codes", include_in_schema=False)
async def codes_page(_: ThisReception) -> Response:
    return CODES_PAGE.response()
