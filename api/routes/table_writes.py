"""Changing a table's game. Each route replies with the new state once it is on disk."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from winkeye.api.access import Refusal, scorer_or
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import gives, takes
from winkeye.api.intents import JsonWriteIntent, WriteIntent
from winkeye.api.links import Role
from winkeye.api.replies import tagged_json
from winkeye.api.requests import PhotoForm, Picks, PicturedChoice
from winkeye.api.site import ThisSite, ThisTable
from winkeye.api.uploads import work_on_upload
from winkeye.hall.tables.actions import entering, taking_back_answer
from winkeye.hall.tables.display import Snapshot
from winkeye.hall.tables.evidence import doubt_picture
from winkeye.hall.tables.filing import Filing, Use
from winkeye.hall.tables.headings import GameStartJson, fixture_in, new_heading
from winkeye.hall.tables.revising import answering
from winkeye.hall.tables.table_json import TableStateJson
from winkeye.recorder.photos import read_upload
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.event_json import EventJson, event_from_json

router = APIRouter(prefix="/api/tables/{table}", tags=["the scorer"], dependencies=scorer_or(Role.PLAYERS))

DoubtIndex = Annotated[int, Path(ge=0, description="Its place in the state's doubts, from 0.")]


@router.post("/games", response_model=TableStateJson, openapi_extra=takes(GameStartJson))
def start_game(
    request: Request, site: ThisSite, table: ThisTable, refusal: Refusal, intent: JsonWriteIntent, body: JsonBody
) -> Response:
    """Start a game. The last one is kept as it stands. A table's link may start only that table's own fixtures."""
    heading, fixture_id = new_heading(body), fixture_in(body)
    if fixture_id is None:
        return _state(request, table.begin(heading, intent))
    if refusal is None:
        return _state(request, site.organiser.begin(table, fixture_id, heading.first, intent))
    if site.hall.tournaments.fixture(fixture_id)[1].table != table.number:
        raise refusal
    return _state(request, table.begin_fixture(fixture_id, heading.first, intent))


@router.post("/events", response_model=TableStateJson, openapi_extra=takes(EventJson))
def add_event(request: Request, table: ThisTable, intent: JsonWriteIntent, body: JsonBody) -> Response:
    """Add one event, as in a record."""
    return _state(request, table.edit(lambda game, now_s: entering(game, event_from_json(body, now_s)), intent))


@router.post("/photos", response_model=TableStateJson, openapi_extra=takes(form=PhotoForm))
async def add_photo(
    request: Request,
    site: ThisSite,
    table: ThisTable,
    intent: WriteIntent,
    use: Annotated[Use, Query(alias="as")] = Use.CORRECTION,
    colour: Annotated[Colour | None, Query(description="Whose shot it was.")] = None,
    finishing_order: Annotated[tuple[Colour, ...], Query(description="For a final photo after a pot-out.")] = (),
) -> Response:
    """Take a photo as the table's position."""
    if not await run_in_threadpool(table.is_wanted, intent):
        return _state(request, table.snapshot)
    upload, read = await work_on_upload(
        request, site, True, partial(read_upload, with_upright=True, with_marks=False), table.mat
    )
    filing = Filing(read.reading, use, colour, finishing_order, upload.mat)
    return _state(request, await run_in_threadpool(table.edit, filing.events, intent, read.picture))


@router.post("/doubts/{doubt}", response_model=TableStateJson, openapi_extra=takes(Picks))
def settle_doubt(
    request: Request, table: ThisTable, doubt: DoubtIndex, intent: JsonWriteIntent, body: JsonBody
) -> Response:
    """Answer an open doubt."""
    picks = validated(Picks, body).picks
    return _state(request, table.edit(lambda game, _: answering(game, doubt, picks), intent))


@router.delete("/answers/{event}", response_model=TableStateJson)
def take_back_answer(request: Request, table: ThisTable, event: int, intent: WriteIntent) -> Response:
    """Take back one of the state's `answers`, and those given after it."""
    return _state(request, table.edit(lambda game, _: taking_back_answer(game, event), intent))


@router.get("/doubts/{doubt}/picture", response_class=Response, responses=gives("image/jpeg"))
def picture_of_doubt(site: ThisSite, table: ThisTable, doubt: DoubtIndex, choice: PicturedChoice = None) -> Response:
    """The winks in doubt, enlarged."""
    stored = table.stored
    return Response(doubt_picture(site.hall.log, stored.id, stored.game, doubt, choice), media_type="image/jpeg")


def _state(request: Request, snapshot: Snapshot) -> Response:
    return tagged_json(request, snapshot.json, snapshot.version)
