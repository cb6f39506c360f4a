"""The JSON of a live table: the game's state, and all that the pages show round it."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Annotated, Literal

from typing_extensions import TypedDict

from winkeye.hall.storage.games import StoredGame, SummaryJson
from winkeye.hall.tables.actions import (
    ActionJson,
    action_to_json,
    answers_given,
    is_paused_by_restart,
    last_action,
    last_step,
)
from winkeye.hall.tables.notes import LastNoteJson, last_note
from winkeye.hall.tournaments.programme import Billing
from winkeye.readings.open_doubts import position_step, present_reading
from winkeye.readings.reading_json import UncertaintyJson, uncertainty_to_json
from winkeye.readings.results import OutcomeJson, describe_game, known_score, outcome_to_json, with_true_score
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.live.camera_reports import CameraState, Link
from winkeye.recorder.mat_size import mat_of
from winkeye.rules.equipment import Colour, Mat
from winkeye.rules.formats.scorecard_json import ScorecardJson, scorecard_to_json
from winkeye.rules.formats.shapes import About, Json, Of
from winkeye.rules.formats.state_json import GameClockJson, PlayJson, state_to_json
from winkeye.rules.formats.tournament_json import FixtureJson, StageJson
from winkeye.rules.play.game import Game

_WORDS = {
    Link.STARTING: "The camera is starting.",
    Link.ONLINE: "The camera is on.",
    Link.OFFLINE: "The camera is offline, and is being reconnected.",
    Link.ENDED: "The video has ended.",
}


ViewKind = Literal["live", "last_seen", "photo", "entered", "not_seen", "final"]


class ClockJson(GameClockJson):
    at_server_time_s: Annotated[float, About("The moment at_s, in the server's time.")]


class ViewJson(TypedDict):
    kind: ViewKind
    photo_at: Annotated[str | None, About("When the photo was sent, if the position is from one.")]
    has_score: Annotated[bool, About("False where there is no score worth showing.")]


class CameraJson(TypedDict):
    label: str
    state: Link
    mode: Annotated[Json, Of(CaptureMode)] | None
    sees_mat: bool
    status: str
    trouble: str | None


class TableStateJson(OutcomeJson, UncertaintyJson, PlayJson):
    table: int
    version: Annotated[int, About("Rises with every change, across restarts too.")]
    game_id: int
    event_count: int
    revision: Annotated[int, About("The game's. It rises with each event, and each change of names or notes.")]
    last_note: Annotated[LastNoteJson | None, About("The note on the latest event that has one.")]
    players: dict[Colour, str]
    match: str | None
    fixture: Annotated[FixtureJson | None, About("The fixture that this is the game of.")]
    next_fixture: FixtureJson | None
    next_waits: Annotated[str | None, About("Why the next fixture can't begin yet.")]
    next_stage: Annotated[StageJson | None, About("What has been drawn from the present fixture's tournament.")]
    match_line: Annotated[str | None, About("The running total, if the fixture is one of a match.")]
    scorecard: Annotated[ScorecardJson | None, About("If the fixture is one of a match.")]
    last_game: Annotated[SummaryJson | None, About("The finished game before this, until this has a shot or ends.")]
    clock: ClockJson
    paused_by_restart: Annotated[bool, About("The server stopped, which paused the clock.")]
    void: bool
    last_event: Annotated[ActionJson | None, About("What an undo button would take back.")]
    last_step: Annotated[ActionJson | None, About("The newest event that stands, other than the clock's.")]
    answers: Annotated[list[ActionJson], About("The answers that can still be taken back, oldest first.")]
    mat: Annotated[Json, Of(Mat)]
    whole_mat: bool
    shows_mat: Annotated[bool, About("The scorer lets spectators see pictures of the mat.")]
    mat_picture: Annotated[int | None, About("The newest event that stands and has such a picture.")]
    text: str
    view: ViewJson
    camera: CameraJson | None
    trouble: Annotated[str | None, About("Why the last change couldn't be saved.")]


@dataclass(frozen=True)
class Showing:
    stored: StoredGame
    version: int
    zero_s: float
    """The server's time when the game's was 0."""
    camera: CameraState | None
    trouble: str | None
    mat: Mat
    billing: Billing
    sees_mat: bool
    pictured: Collection[int] | None
    """The events with a picture of the whole mat. None unless the scorer allows them."""


def table_to_json(showing: Showing) -> TableStateJson:
    game = showing.stored.game
    state, reading = with_true_score(state_to_json(game.state), game), present_reading(game)
    action, step = last_action(game), last_step(game)
    pictured = [each.index for each in game.history() if each.index in showing.pictured] if showing.pictured else []
    return {
        "table": showing.stored.table,
        "version": showing.version,
        "game_id": showing.stored.id,
        "event_count": game.event_count,
        "revision": showing.stored.revision,
        "last_note": last_note(game),
        "players": dict(game.heading.players),
        "match": game.heading.match,
        "fixture": showing.billing.fixture,
        "next_fixture": showing.billing.next_fixture,
        "next_waits": showing.billing.next_waits,
        "next_stage": showing.billing.next_stage,
        "match_line": showing.billing.match_line,
        "scorecard": _scorecard(showing.billing, game),
        "last_game": None if game.state.last_shot or game.state.is_over else showing.billing.last_game,
        **state,
        "clock": {**state["clock"], "at_server_time_s": round(showing.zero_s + game.state.clock.now_s, 3)},
        **uncertainty_to_json(reading),
        "whole_mat": reading.whole_mat,
        **outcome_to_json(game),
        "paused_by_restart": is_paused_by_restart(game),
        "void": game.heading.void,
        "text": describe_game(game),
        "last_event": action_to_json(game, action) if action else None,
        "last_step": action_to_json(game, step) if step else None,
        "answers": [action_to_json(game, answer) for answer in answers_given(game)],
        "mat": asdict(showing.mat if showing.camera else mat_of(game) or showing.mat),
        "shows_mat": showing.pictured is not None,
        "mat_picture": max(pictured, default=None),
        "view": _view(game, showing.sees_mat),
        "camera": camera_to_json(showing.camera),
        "trouble": showing.trouble,
    }


def camera_to_json(camera: CameraState | None) -> CameraJson | None:
    if camera is None:
        return None
    return {
        "label": camera.label,
        "state": camera.link,
        "mode": asdict(camera.mode) if camera.mode else None,
        "sees_mat": sees_mat(camera),
        "status": camera.status.words if camera.status else _WORDS[camera.link],
        "trouble": camera.trouble,
    }


def sees_mat(camera: CameraState | None) -> bool:
    return bool(camera and camera.status and camera.status.sees_mat)


def _scorecard(billing: Billing, game: Game) -> ScorecardJson | None:
    if billing.match is None:
        return None
    (progress, fixture), score = billing.match, known_score(game)
    return scorecard_to_json(progress, (fixture, score) if score and any(game.state.tiddlies.values()) else None)


def _view(game: Game, is_live: bool) -> ViewJson:
    step = position_step(game)
    extras = step.event.extras if step else {}
    photo_at = extras["photo_at"] if isinstance(extras.get("photo_at"), str) else None
    kind: ViewKind
    if game.state.is_over:
        kind = "final"
    elif is_live:
        kind = "live"
    elif step is None:
        kind = "not_seen"
    else:
        kind = "photo" if photo_at else "last_seen" if extras.get("via") == "camera" else "entered"
    has_score = known_score(game) is not None or (kind == "live" and step is None)
    return {"kind": kind, "photo_at": photo_at, "has_score": has_score}
