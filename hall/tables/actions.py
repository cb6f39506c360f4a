"""What the scorer has done, and what taking it back means."""

from functools import reduce

from typing_extensions import TypedDict

from winkeye.hall.tables.revising import is_consequent, revising
from winkeye.hall.tables.timekeeping import CLOCKWORK
from winkeye.readings.open_doubts import ANSWER, position_step
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Amend, Decision, End, Event, Pass, Pause, Revision, Ruling, Shot, Undo
from winkeye.rules.play.game import Game, Step
from winkeye.rules.pot_out import check_order
from winkeye.rules.words.narration import describe_step, is_quiet


class ActionJson(TypedDict):
    event: int
    type: str
    text: str
    quiet: bool


def entering(game: Game, event: Event) -> list[Event]:
    """A record may hold any order of finishing, but one that is given now must fit the winks."""
    if isinstance(event, Revision):
        return revising(game, event)
    if isinstance(event, End):
        check_order(event.finishing_order, event.position or game.state.position)
    if isinstance(event, Shot | Pass) and game.heading.void:
        raise WinkeyeError("bad_event", "This game is void, so nobody is to play. Restore it, or start a new game.")
    return [event]


def last_step(game: Game) -> Step | None:
    """The newest line of the commentary."""
    return next((step for step in game.steps_back() if step.stands and not isinstance(step.event, CLOCKWORK)), None)


def last_action(game: Game) -> Step | None:
    """What Undo takes back. What a camera later learns of a shot is a part of that shot."""
    undone = {step.index for step in game.steps_back() if step.revised.undone}
    for step in game.steps_back():
        event = step.recorded
        is_moot = step.index in undone or (isinstance(event, Revision) and event.event in undone)
        is_afterthought = is_consequent(step) or (isinstance(event, Amend) and event.extras.get("via") == "camera")
        if not (is_moot or is_afterthought or isinstance(event, (Undo, *CLOCKWORK))):
            return step
    return None


def is_paused_by_restart(game: Game) -> bool:
    clock, pauses = game.state.clock, (step for step in game.steps_back() if isinstance(step.event, Pause))
    last = next((step for step in pauses if step.stands), None)
    return not (clock.is_running or game.state.is_over) and bool(last and last.event.extras.get("reason") == "restart")


def answers_given(game: Game) -> list[Step]:
    """The answers that are the last word on the present position, oldest first."""
    answers, asked = [], position_step(game)
    for step in game.steps_back():
        if (
            asked
            and isinstance(step.recorded, Amend)
            and step.recorded.event == asked.index
            and not step.revised.undone
        ):
            if ANSWER not in step.recorded.extras:
                break
            answers.append(step)
    return [] if game.state.typed_score else answers[::-1]


def taking_back_answer(game: Game, index: int) -> list[Event]:
    """Later answers were to questions that this one shaped, so they go too."""
    answers = [step.index for step in answers_given(game)]
    if index not in answers:
        raise WinkeyeError("bad_answer", "That answer can't be taken back any more. Correct the winks instead.")
    events: list[Event] = []
    for each in reversed(answers[answers.index(index) :]):
        events += revising(reduce(Game.after, events, game), Undo(time_s=game.time_s, event=each))
    return events


def action_to_json(game: Game, step: Step) -> ActionJson:
    return {"event": step.index, "type": step.recorded.type, "text": _describe(game, step), "quiet": is_quiet(step)}


def _describe(game: Game, step: Step) -> str:
    event = step.recorded
    if not isinstance(event, Revision):
        return describe_step(step)
    if isinstance(event, Ruling):
        return "The shot is to be replayed" if event.decision is Decision.REPLAY else "The shot is allowed to stand"
    if ANSWER in event.extras:
        return str(event.extras[ANSWER])
    if event.confirmed:
        return "The position is confirmed"
    return f"A correction to: {_describe(game, next(each for each in game.steps_back() if each.index == event.event))}"
