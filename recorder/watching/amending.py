"""Changes the past when the present demands it, so that the turn, the clock and the rounds come right too."""

from collections.abc import Collection, Iterator
from itertools import takewhile

from winkeye.readings.open_doubts import with_doubts
from winkeye.readings.reading import Reading
from winkeye.recorder.watching import signs
from winkeye.recorder.watching.shots import spliced, worth_asking
from winkeye.rules.movement import LEAST_MOVE_MM
from winkeye.rules.play.events import Amend, Author, Correction, Shot
from winkeye.rules.play.game import Game, Step
from winkeye.rules.position import State
from winkeye.vision.tracking.change import Change


def amendments(game: Game, change: Change, now_s: float) -> Iterator[Amend]:
    """For each of the camera's events that has a wink wrong, from the shot that was misread to the last.

    A wink that turned up has been wrong since it was last recorded as moving. One that moved belongs to the last shot.
    """
    steps = list(
        takewhile(_is_the_cameras, (step for step in game.steps_back() if step.stands and _places_winks(step)))
    )
    wrong_for = dict.fromkeys(change.moved, 1) | {i: _steps_wrong(i, steps) for i in change.turned_up}
    for age, step in reversed(list(enumerate(steps[: max(wrong_for.values(), default=1)], 1))):
        wrong = [wink_id for wink_id, count in wrong_for.items() if count >= age]
        reading = worth_asking(change.after.reading)
        if age > 1:
            position = spliced(step.state.position, change.position, wrong)
            reading = Reading(step.state.position, step.event.doubts or ()).updated(position, moved=wrong)
        misread = [wink_id for wink_id in wrong if wrong_for[wink_id] == age]
        off_mat = _off_mat(step.event, step, misread, change) if isinstance(step.event, Shot) else None
        yield with_doubts(Amend(time_s=now_s, event=step.index, position=reading.position, off_mat=off_mat), reading)


def _places_winks(step: Step) -> bool:
    return step.state.position != step.before.position or isinstance(step.event, Shot | Correction)


def _is_the_cameras(step: Step) -> bool:
    return isinstance(step.event, Shot) or (isinstance(step.event, Correction) and step.event.by is Author.CAMERA)


def _steps_wrong(wink_id: str, steps: list[Step]) -> int:
    """Newest first. A wink that was thought unplayed, or has lain there from the start, is put right from now on."""
    for age, step in enumerate(steps, 1):
        was, now = step.before.position.wink(wink_id), step.state.position.wink(wink_id)
        if now.state is State.UNPLAYED:
            break
        has_lost_its_place = was.mm is not None and now.mm is None
        if isinstance(step.event, Shot) and (has_lost_its_place or not signs.is_near(was, now, LEAST_MOVE_MM)):
            return age
    return 1


def _off_mat(shot: Shot, step: Step, misread: Collection[str], change: Change) -> tuple[str, ...]:
    """A wink that vanished with the shot, and is now by an edge, went off and was put back."""
    back = {i for i in misread if not shot.position.wink(i).in_play and change.position.wink(i).in_play}
    went = {i for i in back if step.before.position.wink(i).mm and signs.is_by_the_edge(change, i)}
    off = {*shot.off_mat} - back | went
    return tuple(sorted(i for i in off if change.position.wink(i).state is not State.POTTED))
