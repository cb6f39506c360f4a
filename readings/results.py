"""The one definition of a game's result. Tables, replays, the standings and the CSV all take it from here."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from typing_extensions import TypedDict

from winkeye.readings.open_doubts import amending, is_provisional, position_step, present_reading
from winkeye.readings.reading import Reading
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.position_json import CountsJson, ResultJson, result_to_json
from winkeye.rules.formats.shapes import About
from winkeye.rules.play.events import Event
from winkeye.rules.play.game import Game
from winkeye.rules.position import State
from winkeye.rules.pot_out import a_side_has_finished, is_borne_out
from winkeye.rules.scoring import Score
from winkeye.rules.words.narration import describe_ending, describe_state

Counts = TypeVar("Counts", bound=CountsJson)


class OutcomeJson(TypedDict):
    result: Annotated[ResultJson | None, About("Null until the game is over, if it is void, or if no score is known.")]
    provisional: bool


def known_score(game: Game) -> Score | None:
    """The rules score any position. This is None unless a person's word or a sight of the winks is behind it."""
    state = game.state
    if state.is_over and game.heading.void:
        return None
    if _needs_no_winks(game):
        return state.score
    if position_step(game) is None or not is_borne_out(state.finishing_order, state.position):
        return None
    if state.is_over and all(wink.state in (State.UNPLAYED, State.UNSEEN) for wink in state.position.winks):
        return None
    reading = present_reading(game)
    return state.score if reading.whole_mat or reading.asks_about_the_rest else None


def result_of(game: Game) -> Score | None:
    return known_score(game) if game.state.is_over else None


def outcome_to_json(game: Game) -> OutcomeJson:
    """While the game is in play, it is the position that may be provisional."""
    result = result_of(game)
    provisional = (result is not None or not game.state.is_over) and is_provisional(game)
    return {"result": result_to_json(result) if result else None, "provisional": provisional}


def with_true_score(counts: Counts, game: Game) -> Counts:
    """The JSON of the game's state, less the score of a game that ended with no result."""
    if game.state.is_over and result_of(game) is None:
        counts["points"] = counts["score"] = None
    return counts


def describe_game(game: Game) -> str:
    if game.heading.void:
        return "The game is void."
    if game.state.ending and result_of(game) is None:
        return f"{describe_ending(game.state.ending)} It has no result, since the winks don't show one."
    return describe_state(game.state)


def confirming(game: Game) -> Sequence[Event]:
    """Takes the best guess for every open doubt. Nobody can vouch in that way for the part that a close-up left out."""
    is_partial = not present_reading(game).whole_mat and not _needs_no_winks(game)
    if is_partial or (game.state.is_over and result_of(game) is None):
        raise WinkeyeError(
            "no_result",
            "There is no result to confirm: the game is void, or not all of its winks were seen. "
            "Restore it, say where the winks are, or type the result.",
        )
    return amending(game, Reading(game.state.position), confirmed=True) if is_provisional(game) else []


def _needs_no_winks(game: Game) -> bool:
    return game.state.typed_score is not None or a_side_has_finished(game.state.finishing_order)
