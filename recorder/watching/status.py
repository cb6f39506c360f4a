"""What the follower is doing, in words for the scorer."""

from winkeye.recorder.watching.scorer import Scorer
from winkeye.rules.play.state import Phase
from winkeye.rules.position import FULL_SET
from winkeye.vision.inventory.questions import named
from winkeye.vision.tracking.eye import Sight

NO_POT = "Waiting for a clear view of the pot."
TROUBLES = {
    Sight.NO_MAT: "Looking for the mat. Get the pot and all four corners in the picture, or mark the corners.",
    Sight.DARK: "The pot can't be seen. Check the light and the lens.",
    Sight.UNSTEADY: "The camera is moving too much to follow play, or can't see the mat. Steady it, and check its aim.",
}


def status_words(scorer: Scorer, awaits_clearing: bool, lost: frozenset[str], under_things: frozenset[str]) -> str:
    state = scorer.game.state
    if awaits_clearing:
        return "This game begins once the last one's winks are back in their corners."
    if state.is_over:
        return "The game is over. The next is ready once the winks are back in their corners."
    if scorer.kept:
        return "The winks were moved by hand, so the position from before is kept."
    if lost:
        return f"A {named(FULL_SET[min(lost)])} is out of sight. Waiting for it."
    if under_things:
        return f"A {named(FULL_SET[min(under_things)])} is hidden by a squidger or the like."
    return "Watching the squidge-off." if state.phase is Phase.SQUIDGE_OFF else "Following play."
