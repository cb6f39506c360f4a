"""What the follower is doing, in words for the scorer."""

from winkeye.following.follower import Follower
from winkeye.following.hypotheses import Stage
from winkeye.following.layout import WINKS, Where
from winkeye.readings.contact_question import named
from winkeye.rules.play.state import Phase
from winkeye.vision.tracking.eye import Visibility

NO_POT = "Waiting for a clear view of the pot."
TROUBLES = {
    Visibility.NO_MAT: "Looking for the mat. Get the pot and all four corners in the picture, or mark the corners.",
    Visibility.DARK: "The pot can't be seen. Check the light and the lens.",
    Visibility.UNSTEADY: (
        "The camera is moving too much to follow play, or can't see the mat. Steady it, and check its aim."
    ),
    Visibility.NO_COLOUR: (
        "The picture has lost its colour, so play can't be followed. Turn off the camera's night mode, or add light."
    ),
}


def status_words(follower: Follower) -> str | None:
    """None until it has begun."""
    state = follower.game.state
    if (leader := follower.leader) is None:
        return None
    if state.is_over:
        return "The game is over. The next is ready once the winks are back in their corners."
    if leader.last.stage is Stage.CLEARING and state.last_shot:
        return "The winks were moved by hand, so the position from before is kept."
    if leader.last.stage is Stage.CLEARING:
        return "This game begins once the last one's winks are back in their corners."
    if lost := leader.layout.numbers(Where.LOST):
        return f"A {named(WINKS[lost[0]])} is out of sight. Waiting for it."
    if covered := follower.under_squidgers:
        return f"A {named(covered[0])} is hidden by a squidger or the like."
    return "Watching the squidge-off." if state.phase is Phase.SQUIDGE_OFF else "Following play."
