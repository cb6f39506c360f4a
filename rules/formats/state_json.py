"""The JSON of a game's state and history."""

from typing import Annotated, NotRequired

from typing_extensions import TypedDict

from winkeye.rules.equipment import Colour
from winkeye.rules.formats.event_json import places_to_json
from winkeye.rules.formats.position_json import (
    CountsJson,
    PositionJson,
    ScoreJson,
    counts_to_json,
    position_to_json,
    score_to_json,
    wink_to_json,
)
from winkeye.rules.formats.shapes import About, ColourName, Of, PointJson, StateName
from winkeye.rules.movement import moves
from winkeye.rules.needs import Need, need_of
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.flags import Flag, FlagKind
from winkeye.rules.play.game import Game, Step
from winkeye.rules.play.state import Ending, GameState, Phase, PlayedShot
from winkeye.rules.play.turning_points import weight
from winkeye.rules.position import State
from winkeye.rules.pot_out import pot_out_threats
from winkeye.rules.sides import Side
from winkeye.rules.words.commentary import describe
from winkeye.rules.words.narration import describe_step, is_quiet

MoveJson = TypedDict("MoveJson", {"id": str, "from": PointJson | None, "to": PointJson | None, "state": StateName})


class PlayedShotJson(TypedDict):
    number: int
    event: int
    colour: ColourName
    commentary: str
    off_mat: list[str]
    moves: list[MoveJson]
    weight: Annotated[float, About("How much it mattered, or 0. A game's heaviest shots are its turning points.")]


class FlagJson(TypedDict):
    kind: Annotated[str, Of(FlagKind)]
    event: int
    message: str
    winks: list[str]


class WayJson(TypedDict):
    colour: ColourName
    score: ScoreJson


class NeedJson(TypedDict):
    tiddlies: Annotated[int, About("The fewest more that would raise the side's points.")]
    ways: Annotated[list[WayJson], About("Each colour that could gain them, and the score if it did.")]


class TurnJson(CountsJson):
    phase: Annotated[str, Of(Phase)]
    to_play: Colour | None
    round: int | None
    free_turns: int | None
    must_free: bool
    needs: Annotated[dict[Side, NeedJson | None] | None, About("Null unless tiddlies are deciding the score.")]


class GameClockJson(TypedDict):
    limit_s: float
    elapsed_s: float
    remaining_s: float
    at_s: Annotated[float, About("The game's time when elapsed_s and remaining_s were true.")]
    started: bool
    running: bool
    paused: bool


class PlayJson(TurnJson):
    position: PositionJson
    mode: Annotated[str, Of(Mode)]
    first: Colour | None
    shots_left: int | None
    losing_a_shot: list[Colour]
    squopped_up: Side | None
    nominating: bool
    must_desquop: bool
    counts: dict[ColourName, dict[StateName, int]]
    threats: list[Colour]
    threats_in_play: list[Colour]
    finishing_order: list[list[ColourName]]
    ending: Ending | None
    last_shot: PlayedShotJson | None
    flags: list[FlagJson]


class GameStateJson(PlayJson):
    clock: GameClockJson


class HistoryRowJson(TurnJson):
    event: int
    type: str
    time_s: float
    elapsed_s: float
    remaining_s: float
    text: str
    quiet: Annotated[bool, About("A camera's correction that changed no count, and so needs no line.")]
    shot: PlayedShotJson | None
    flags: list[FlagJson]
    position: NotRequired[Annotated[PositionJson | None, About("With ?positions=true.")]]


def state_to_json(state: GameState) -> GameStateJson:
    """As in a table's state.

    >>> winkeye.state_to_json(winkeye.Game.new().state)["phase"]
    'squidge_off'
    """
    turn, position, clock = state.turn, state.position, state.clock
    threats = [] if state.is_over else pot_out_threats(position)
    return {
        **_standing_to_json(state),
        "position": position_to_json(position),
        "mode": state.mode.value,
        "first": state.first,
        "shots_left": turn.shots if turn else None,
        "losing_a_shot": sorted(turn.losing_a_shot) if turn else [],
        "squopped_up": state.squopped_up.side if state.squopped_up else None,
        "nominating": bool(turn and turn.nominating),
        "must_desquop": state.must_desquop,
        "clock": {
            "limit_s": clock.limit_s,
            "elapsed_s": clock.elapsed_s,
            "remaining_s": clock.remaining_s,
            "at_s": clock.now_s,
            "started": clock.has_started,
            "running": state.time_up_s is not None,
            "paused": clock.has_started and not clock.is_running and not state.is_over,
        },
        "counts": {colour.value: {kind.value: position.count(colour, kind) for kind in State} for colour in Colour},
        "threats": threats,
        "threats_in_play": [colour for colour in threats if not position.count(colour, State.UNPLAYED)],
        "finishing_order": places_to_json(state.finishing_order),
        "ending": state.ending,
        "last_shot": _shot_to_json(state.last_shot) if state.last_shot else None,
        "flags": [_flag_to_json(flag) for flag in state.flags],
    }


def history_to_json(game: Game, positions: bool = False) -> list[HistoryRowJson]:
    """A row for each event that stands. Positions make it some ten times as large.

    >>> game = winkeye.Game.new(first=winkeye.Colour.BLUE)
    >>> event = winkeye.event_from_json({"type": "pass", "time_s": 5})
    >>> winkeye.history_to_json(game.after(event))[0]["text"]
    'Blue passes'
    """
    return [
        {**step_to_json(step), "position": position_to_json(step.state.position)} if positions else step_to_json(step)
        for step in game.history()
    ]


def step_to_json(step: Step) -> HistoryRowJson:
    shot = _shot_to_json(step.shot) if step.shot else None
    return {
        "event": step.index,
        "type": step.event.type,
        "time_s": step.event.happened_s,
        "elapsed_s": step.state.clock.elapsed_s,
        "remaining_s": step.state.clock.remaining_s,
        "text": shot["commentary"] if shot else describe_step(step),
        "quiet": is_quiet(step),
        "shot": shot,
        "flags": [_flag_to_json(flag) for flag in step.flags],
        **_standing_to_json(step.state),  # type: ignore[typeddict-item]  # mypy asks for the optional position.
    }


def _standing_to_json(state: GameState) -> TurnJson:
    tiddlies = state.tiddlies
    on_tiddlies = state.phase in (Phase.TIMED, Phase.ROUNDS) and any(tiddlies.values())
    return {
        "phase": state.phase.value,
        "to_play": state.to_play,
        "round": state.round,
        "free_turns": state.free_turns,
        "must_free": state.must_free,
        "needs": {side: _need_to_json(need_of(side, tiddlies)) for side in Side} if on_tiddlies else None,
        **counts_to_json(tiddlies, state.points, state.score),
    }


def _need_to_json(need: Need | None) -> NeedJson | None:
    if need is None:
        return None
    ways: list[WayJson] = [{"colour": each.value, "score": score_to_json(score)} for each, score in need.ways.items()]
    return {"tiddlies": need.tiddlies, "ways": ways}


def _shot_to_json(shot: PlayedShot) -> PlayedShotJson:
    return {
        "number": shot.number,
        "event": shot.event,
        "colour": shot.colour.value,
        "commentary": describe(shot),
        "off_mat": list(shot.off_mat),
        "moves": [
            {"id": now.id, "from": wink_to_json(was)["mm"], "to": wink_to_json(now)["mm"], "state": now.state.value}
            for was, now in moves(shot.before, shot.after)
        ],
        "weight": weight(shot),
    }


def _flag_to_json(flag: Flag) -> FlagJson:
    return {"kind": flag.kind.value, "event": flag.event, "message": flag.message, "winks": list(flag.winks)}
