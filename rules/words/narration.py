"""A line of text for each event in a game's history, and for how the game stands."""

from winkeye.rules.play.events import Author, Call, Correction, End, Pass, Pause, Result, Resume, SetTurn, Shot, Start
from winkeye.rules.play.game import Step
from winkeye.rules.play.state import Ending, GameState, Phase
from winkeye.rules.position import FULL_SET
from winkeye.rules.words.commentary import describe
from winkeye.rules.words.notation import score_text

_ENDINGS = {
    Ending.ROUNDS: "after five rounds",
    Ending.POT_OUT: "by a pot-out",
    Ending.NO_PLAYABLE_WINK: "with no playable wink",
    Ending.BY_HAND: "by the scorer's word",
    Ending.MAT_CLEARED: "when the mat was cleared",
    Ending.TYPED_RESULT: "with a typed result",
}


def describe_step(step: Step) -> str:
    match step.event:
        case Shot():
            return describe(step.shot) if step.shot else "A shot that doesn't count"
        case Pass(extras={"played": True}) if step.before.to_play:
            return f"{step.before.to_play.capitalize()} has played"
        case Pass(colour=colour):
            colour = colour or step.before.to_play
            return f"{colour.capitalize()} passes" if colour else "A pass that doesn't count"
        case Start():
            return f"{str(step.state.first).capitalize()} wins the squidge-off"
        case Pause():
            return "The clock is paused"
        case Resume():
            return "The clock runs again"
        case Correction(by=Author.PERSON):
            return "The position is corrected"
        case Correction(gap=gap):
            return "The camera picks the game up again" if gap else _second_look(step)
        case SetTurn(colour=colour):
            return f"The turn is given to {colour}"
        case Call(over=over, under=under, squopped=squopped):
            one, other = FULL_SET[over].name, FULL_SET[under].name
            return f"Umpire: {one} squops {other}" if squopped else f"Umpire: {one} and {other} are apart"
        case End(by=Author.CAMERA):
            return "The mat is cleared"
        case End():
            return "The game is ended"
        case Result(score=score):
            return f"The result is entered as {score_text(score)}"
    return "Time is up" if (step.before.phase, step.state.phase) == (Phase.TIMED, Phase.ROUNDS) else "Time passes"


def is_quiet(step: Step) -> bool:
    """A camera's correction that only tidies the drawing."""
    is_cameras = isinstance(step.event, Correction) and step.event.by is Author.CAMERA
    is_same = step.before.tiddlies == step.state.tiddlies and step.before.phase is step.state.phase
    return is_cameras and is_same and not step.flags


def _second_look(step: Step) -> str:
    was, now = step.before.tiddlies, step.state.tiddlies
    counts = [f"{colour} has {now[colour]}, not {was[colour]}" for colour in now if now[colour] != was[colour]]
    return f"On a second look, {'; '.join(counts) or 'no count changes'}"


def describe_ending(ending: Ending) -> str:
    return f"Game over {_ENDINGS[ending]}."


def describe_state(state: GameState) -> str:
    """Such as "Red to play in round 2. Blue/red 2–5 green/yellow if it ended now"."""
    score = f"Blue/red {score_text(state.score)} green/yellow" if state.score else None
    if state.ending:
        return f"{describe_ending(state.ending)} {score}."
    if state.turn is None:
        return f"{describe_turn(state)}."
    turn = describe_turn(state)
    return f"{turn}. {score} if it ended now." if score else f"{turn}, after a pot-out."


def describe_turn(state: GameState) -> str:
    """For a game that isn't over."""
    if state.turn is None:
        return "The squidge-off is not over"
    turn = f"{state.turn.colour.capitalize()} to play"
    if state.round is not None:
        turn += f" in round {state.round}"
    if state.turn.nominating:
        turn += ", with a colour of its choice"
    elif state.must_free:
        turn += ", and must free"
    elif state.free_turns:
        turn += f", with {state.free_turns} free turn{'s' if state.free_turns > 1 else ''} left"
    return turn
