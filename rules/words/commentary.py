"""What a shot did, in the players' words. Says only what the two positions show."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from winkeye.rules.equipment import Colour, Size
from winkeye.rules.movement import Move, distance_mm, moves
from winkeye.rules.piles import BOONDOCK_MM, piles
from winkeye.rules.play.state import PlayedShot
from winkeye.rules.position import State, Wink
from winkeye.rules.sides import Side
from winkeye.rules.squopped_up import is_squopped_up

# Fewer winks than this part too easily to be called a blow-up.
SMALLEST_BLOWN_PILE = 3

_NUMBERS = dict(enumerate(("two", "three", "four", "five", "six"), 2))


def describe(shot: PlayedShot) -> str:
    """Such as "Green squops large blue", "Red pots" or "Yellow boondocks blue".

    >>> game = winkeye.Game.new(first=winkeye.Colour.BLUE)
    >>> potted = {"winks": [{"id": "blue-1", "state": "potted"}]}
    >>> shot = winkeye.event_from_json({"type": "shot", "time_s": 5, "position": potted})
    >>> winkeye.describe(game.after(shot).state.last_shot)
    'Blue pots'
    """
    moved = moves(shot.before, shot.after)
    deeds = [*_pots(shot), *_pile_play(shot, moved), *_squops(shot, moved), *_going_off(shot)]
    deeds = deeds or [_quiet_shot(shot.colour, moved)]
    return "; ".join([f"{shot.colour.capitalize()} {_listed(deeds)}", *_consequences(shot)])


def _pots(shot: PlayedShot) -> Iterator[str]:
    unseen = {wink.id for wink in shot.before.winks if wink.state is State.UNSEEN}
    for colour in sorted(Colour, key=lambda colour: colour is not shot.colour):
        now = sum(wink.state is State.POTTED and wink.id not in unseen for wink in shot.after.winks_of(colour))
        potted = now - shot.before.count(colour, State.POTTED)
        if potted <= 0:
            continue
        if colour is not shot.colour:
            yield f"pots {_counted(colour, potted)}"
        elif colour in shot.after.potted_out:
            yield "pots out"
        else:
            yield "pots" if potted == 1 else f"pots {_NUMBERS[potted]}"


def _pile_play(shot: PlayedShot, moved: Sequence[Move]) -> Iterator[str]:
    before, after = shot.before, shot.after
    if before.potted_out:  # Piles are being taken apart by hand.
        return
    freed = [now for now in after.winks if now.state is State.FREE and before.wink(now.id).state is State.SQUOPPED]
    freed = [wink for wink in freed if wink.id not in shot.off_mat]
    moved_ids = {now.id for _, now in moved}
    for pile in piles(before):
        still_piled = any(after.is_in_pile(after.wink(wink_id)) for wink_id in pile)
        if len(pile & moved_ids) >= SMALLEST_BLOWN_PILE and not still_piled:
            yield "blows up a pile"
            freed = [wink for wink in freed if wink.id not in pile]
        elif pile <= moved_ids and any(pile <= other for other in piles(after)):
            yield "moves a pile"

    far = [now for was, now in moved if now in freed and (distance_mm(was, now) or 0.0) >= BOONDOCK_MM]
    if far:
        yield f"boondocks {_colours(far)}"
    near = [wink for wink in freed if wink not in far]
    freed_ids = {wink.id for wink in near}
    were_over = {squop.over for squop in before.squops if squop.under in freed_ids} & moved_ids
    knocked = [now for was, now in moved if now.id in were_over and was.state is State.FREE]
    if knocked := [wink for wink in knocked if wink.colour is not shot.colour]:
        yield f"knocks {_colours(knocked)} off {_colours(near)}"
    elif near:
        yield f"frees {_colours(near)}"


def _squops(shot: PlayedShot, moved: Sequence[Move]) -> Iterator[str]:
    old = {(squop.over, squop.under) for squop in shot.before.squops}
    unseen = {wink.id for wink in shot.before.winks if wink.state is State.UNSEEN}
    moved_ids = {now.id for _, now in moved}
    covered: dict[str, Wink] = {}
    for squop in shot.after.squops:
        if (squop.over, squop.under) in old or unseen & {squop.over, squop.under}:
            continue
        over, under = shot.after.wink(squop.over), shot.after.wink(squop.under)
        if over.colour is not shot.colour and under.colour is shot.colour and under.id in moved_ids:
            yield f"slides under {over.colour}"
        elif over.colour is not shot.colour and under.id in moved_ids and over.id not in moved_ids:
            yield f"knocks {_named(under)} under {over.colour}"
        elif over.colour is not shot.colour:
            yield f"knocks {over.colour} on to {_named(under)}"
        else:
            covered[under.id] = under
    if covered:
        names = Counter(map(_named, covered.values()))
        yield "squops " + _listed([_counted(name, count) for name, count in names.items()])


def _going_off(shot: PlayedShot) -> Iterator[str]:
    gone = [shot.after.wink(wink_id) for wink_id in shot.off_mat]
    if others := [wink for wink in gone if wink.colour is not shot.colour]:
        yield f"sends {_colours(others)} off the mat"
    if len(others) < len(gone):
        yield "goes off the mat"


def _quiet_shot(colour: Colour, moved: Sequence[Move]) -> str:
    own = [(was, now) for was, now in moved if now.colour is colour]
    for was, now in own:
        if was.state is State.UNPLAYED and now.in_play:
            return f"brings in a {now.size} wink"
    return f"moves a {own[0][1].size} wink" if len(own) == 1 else "plays"


def _consequences(shot: PlayedShot) -> Iterator[str]:
    for colour in sorted(shot.after.potted_out - shot.before.potted_out - {shot.colour}):
        yield f"{colour} is potted out"
    for side in Side:
        if is_squopped_up(shot.after, side) and not is_squopped_up(shot.before, side):
            yield f"{' and '.join(side.colours)} are squopped up"


def _named(wink: Wink) -> str:
    return f"large {wink.colour}" if wink.size is Size.LARGE else wink.colour.value


def _colours(winks: Iterable[Wink]) -> str:
    return _listed([_counted(colour, count) for colour, count in Counter(wink.colour for wink in winks).items()])


def _counted(name: str, count: int) -> str:
    return str(name) if count == 1 else f"{_NUMBERS[count]} {name}s"


def _listed(phrases: Sequence[str]) -> str:
    *others, last = dict.fromkeys(phrases)
    return f"{', '.join(others)} and {last}" if others else last
