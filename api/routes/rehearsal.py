"""Checking a table's camera before play: what it reads now, and a rehearsal that records no game."""

from typing import Annotated

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from typing_extensions import TypedDict

from winkeye.api.description import gives
from winkeye.api.routes.positions import data_url, zip_reply
from winkeye.api.site import Site, ThisSite, ThisTable
from winkeye.hall.tables.camera import Camera
from winkeye.hall.tables.rehearsal import Attempt, Rehearsal
from winkeye.recorder.live.rehearsal import INSTRUCTIONS, REMEDIES, Cause, Drill, describe, outcome_of
from winkeye.recorder.live.stills import Still, read_still
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.position_json import PositionJson, position_to_json
from winkeye.rules.formats.shapes import About

# An 8K frame. Any camera's keeps its own size.
STILL_PX = 8192

router = APIRouter(prefix="/tables/{table}/camera")


class StillJson(TypedDict):
    jpeg: Annotated[str, About("A data: URL.")]
    width_px: int
    height_px: int
    px_per_mm: float
    position: Annotated[PositionJson | None, About("Null if no game was found in it.")]
    text: str


class RehearsalStepJson(TypedDict):
    name: Drill
    instruction: str
    read: Annotated[str | None, About("Null until it has been tried.")]
    cause: Annotated[Cause | None, About("The likely one, if it failed.")]
    remedy: str | None


class RehearsalJson(TypedDict):
    on: bool
    steps: list[RehearsalStepJson]


@router.get("/reading")
async def camera_reading(site: ThisSite, table: ThisTable) -> StillJson:
    """The newest frame, read as a photo is. No game is changed."""
    jpeg, still = await _still(site, site.hall.camera(table))
    return {
        "jpeg": data_url(jpeg),
        "width_px": still.size_px[0],
        "height_px": still.size_px[1],
        "px_per_mm": round(still.px_per_mm, 3),
        "position": position_to_json(still.position) if still.position else None,
        "text": describe(still.position),
    }


@router.post("/rehearsal")
def begin_rehearsal(site: ThisSite, table: ThisTable) -> RehearsalJson:
    """Until it ends, nothing that the camera sees is recorded. It is refused while a game is in play."""
    camera = site.hall.camera(table)
    camera.rehearsal = Rehearsal.before(table.stored.game)
    return _to_json(camera.rehearsal)


@router.get("/rehearsal")
def rehearsal(site: ThisSite, table: ThisTable) -> RehearsalJson:
    """The last rehearsal. One ends unless it is asked for every 30 seconds, and has a step tried every 10 minutes."""
    if last := site.hall.camera(table).rehearsal:
        last.keep_on()
    return _to_json(last)


@router.delete("/rehearsal")
def end_rehearsal(site: ThisSite, table: ThisTable) -> RehearsalJson:
    """The camera starts afresh, and follows play again."""
    if last := site.hall.camera(table).rehearsal:
        last.end()
    return _to_json(last)


@router.post("/rehearsal/steps/{step}")
async def try_step(site: ThisSite, table: ThisTable, step: Drill) -> RehearsalJson:
    """Read the newest frame, and say whether it shows the step."""
    camera = site.hall.camera(table)
    if not ((present := camera.rehearsal) and present.is_on):
        raise WinkeyeError("bad_request", "The rehearsal has ended. Start another.")
    jpeg, still = await _still(site, camera)
    checks = state.status.checks if (state := table.camera) and state.status else ()
    present.add(step, Attempt(jpeg, still, checks, outcome_of(step, still, checks)))
    return _to_json(present)


@router.get("/rehearsal/report", response_class=Response, responses=gives("application/zip"))
def rehearsal_report(site: ThisSite, table: ThisTable) -> Response:
    """Each step's whole frame, with what was read and measured."""
    camera = site.hall.camera(table)
    if not (camera.rehearsal and camera.rehearsal.attempts):
        raise WinkeyeError("not_found", "No step of a rehearsal has been tried with this camera. Try one first.")
    return zip_reply("winkeye-rehearsal.zip", camera.rehearsal.report(camera.setup.mat))


async def _still(site: Site, camera: Camera) -> tuple[bytes, Still]:
    """The frame is taken before its turn comes, so that it shows the mat as it was when it was asked for."""
    queue = site.scorers_uploads
    with queue.take():
        jpeg = await run_in_threadpool(camera.picture, STILL_PX)
        async with queue.turns:
            return jpeg, await run_in_threadpool(queue.workers.call, read_still, jpeg, camera.setup)


def _to_json(last: Rehearsal | None) -> RehearsalJson:
    outcomes = {drill: attempt.outcome for drill, attempt in last.attempts.items()} if last else {}

    def step(drill: Drill) -> RehearsalStepJson:
        read, cause = (outcome.read, outcome.cause) if (outcome := outcomes.get(drill)) else (None, None)
        remedy = REMEDIES[cause] if cause else None
        return {"name": drill, "instruction": INSTRUCTIONS[drill], "read": read, "cause": cause, "remedy": remedy}

    return {"on": bool(last and last.is_on), "steps": [step(drill) for drill in Drill]}
