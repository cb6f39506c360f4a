"""The order of finishing, and the point that a pot-out transfers."""

from fractions import Fraction

from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.position import Position, State
from winkeye.rules.scoring import Places, Points, Score, places_on_tiddlies, points_for_places, score_of, tiddlies
from winkeye.rules.sides import Side


def finishing_order(so_far: Places, position: Position) -> Places:
    """Colours that finish together share their places. One that proves not to have finished loses its place."""
    out = position.potted_out
    places = (*(tied & out for tied in so_far), out.difference(*so_far))
    return tuple(tied for tied in places if tied)


def a_side_has_finished(order: Places) -> bool:
    finished = frozenset[Colour]().union(*order)
    return any(finished.issuperset(side.colours) for side in Side)


def is_borne_out(order: Places, position: Position) -> bool:
    """An order that goes on until a side has finished is a result by itself. A shorter one rests on the winks."""
    return a_side_has_finished(order) or all(tied <= position.potted_out for tied in order)


def check_order(order: Places, position: Position) -> None:
    """For an order that a person gives. Play may have gone on since the position, but nobody comes out of the pot."""
    out = position.potted_out
    for place, tied in enumerate(order):
        if not (unfinished := sorted(tied - out)):
            continue
        if passed := sorted(out.difference(*order[: place + 1])):
            remedy = f"{passed[0].capitalize()} has, so put it earlier"
        elif not is_borne_out(order, position):
            remedy = "Give the order until both colours of one side have finished"
        else:
            continue
        raise WinkeyeError(
            "bad_order", f"The winks don't show that {unfinished[0]} has potted out. {remedy}, or correct the winks."
        )


def pot_out_points(order: Places, position: Position) -> dict[Colour, Fraction]:
    """4, 2, 1 and 0 in order of finishing, before the transfer.

    Colours still playing share the last places. If play was cut short, they rank by tiddlies.
    """
    rest = [colour for colour in Colour if not any(colour in tied for tied in order)]
    if rest and a_side_has_finished(order):
        return points_for_places((*order, frozenset(rest)))
    return points_for_places(order + places_on_tiddlies(tiddlies(position), among=rest))


def pot_out_score(order: Places, points: Points) -> Score:
    """A point moves to the side that potted out first. If both did, it moves to the side with more points."""
    score = score_of(points, pot_out=True)
    first = {Side.of(colour) for colour in order[0]}
    gainer = first.pop() if len(first) == 1 else score.winner
    return score.transferring(Fraction(1), to=gainer) if gainer else score


def pot_out_threats(position: Position) -> list[Colour]:
    """The colours whose winks are all potted or playable, until one pots out."""
    if position.potted_out:
        return []
    stuck = {wink.colour for wink in position.completed().winks if wink.state in (State.SQUOPPED, State.UNSEEN)}
    return [colour for colour in Colour if colour not in stuck]
