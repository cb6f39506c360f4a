"""Diagrams of a reading and of a game, which say what is in doubt."""

from dataclasses import replace

from winkeye.readings.open_doubts import is_provisional, position_step, present_reading
from winkeye.readings.reading import Reading
from winkeye.readings.results import known_score
from winkeye.rules.diagrams.caption import Caption
from winkeye.rules.diagrams.diagram import Crop, diagram
from winkeye.rules.diagrams.ink import Style
from winkeye.rules.diagrams.plan import Plan
from winkeye.rules.equipment import Mat
from winkeye.rules.movement import moves
from winkeye.rules.play.game import Game
from winkeye.rules.scoring import Score
from winkeye.rules.words.narration import describe_ending, describe_step, describe_turn
from winkeye.rules.words.notation import score_text


def reading_diagram(reading: Reading, mat: Mat, crop: Crop, style: Style) -> str:
    if reading.score is None:
        standing = "A colour has potted out, so the order of finishing decides."
    elif reading.whole_mat or reading.asks_about_the_rest:
        standing = f"{_sides(reading.score)}{' (provisional)' * bool(reading.doubts and not reading.score_certain)}."
    else:
        standing = "No score: only part of the mat was seen."
    caption = Caption(standing=standing, ranges=reading.tiddly_range)
    return diagram(Plan(reading.position, (), _doubted(reading), mat, style), caption, crop)


def game_diagram(game: Game, mat: Mat, crop: Crop, style: Style) -> str:
    """Of the game's last step."""
    step, state = game.last_step, game.state
    reading = present_reading(game) if is_provisional(game) else Reading(state.position)
    has_counts = position_step(game) is not None and state.typed_score is None
    caption = Caption("", "", _standing(game), game.heading.players, reading.tiddly_range, has_counts)
    shot = step.shot if step else None
    if step:
        note = game.heading.notes.get(step.index)
        title = f"Shot {shot.number}: " if shot else ""
        title += describe_step(step) + " ★" * bool(note and note.star)
        caption = replace(caption, title=title, note=note.text if note else "")
    moved = moves(shot.before, shot.after) if shot else ()
    return diagram(Plan(state.position, moved, _doubted(reading), mat, style), caption, crop)


def _standing(game: Game) -> str:
    state, score = game.state, known_score(game)
    if game.heading.void:
        return "The game is void."
    turn = describe_ending(state.ending) if state.ending else f"{describe_turn(state)}."
    if score is None:
        return turn
    return f"{turn} {_sides(score)}{' if it ended now' * (not state.is_over)}{' (provisional)' * is_provisional(game)}."


def _sides(score: Score) -> str:
    return f"Blue/red {score_text(score)} green/yellow"


def _doubted(reading: Reading) -> set[str]:
    return {wink for doubt in reading.doubts for wink in doubt.winks}
