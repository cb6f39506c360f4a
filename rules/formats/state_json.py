"""The JSON of a game's state and history."""

from winkeye.rules.equipment import Colour
from winkeye.rules.formats.event_json import places_to_json
from winkeye.rules.formats.position_json import Json, counts_to_json, position_to_json, wink_to_json
from winkeye.rules.movement import moves
from winkeye.rules.play.flags import Flag
from winkeye.rules.play.game import Game, Step
from winkeye.rules.play.state import GameState, PlayedShot
from winkeye.rules.position import State
from winkeye.rules.pot_out import pot_out_threats
from winkeye.rules.words.commentary import describe
from winkeye.rules.words.narration import describe_step


def state_to_json(state: GameState) -> Json:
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


def history_to_json(game: Game, positions: bool = False) -> list[Json]:
    """A row for each event that stands. Positions make it some ten times as large."""
    return [
        step_to_json(step) | ({"position": position_to_json(step.state.position)} if positions else {})
        for step in game.history()
    ]


def step_to_json(step: Step) -> Json:
    return {
        "event": step.index,
        "type": step.event.type,
        "time_s": step.event.happened_s,
        "elapsed_s": step.state.clock.elapsed_s,
        "text": describe_step(step),
        "shot": _shot_to_json(step.shot) if step.shot else None,
        "flags": [_flag_to_json(flag) for flag in step.flags],
        **_standing_to_json(step.state),
    }


def _standing_to_json(state: GameState) -> Json:
    return {
        "phase": state.phase.value,
        "to_play": state.to_play,
        "round": state.round,
        "free_turns": state.free_turns,
        "must_free": state.must_free,
        **counts_to_json(state.tiddlies, state.points, state.score),
    }


def _shot_to_json(shot: PlayedShot) -> Json:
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
    }


def _flag_to_json(flag: Flag) -> Json:
    return {"kind": flag.kind.value, "event": flag.event, "message": flag.message, "winks": list(flag.winks)}
