"""Positions and games in few words."""

from dataclasses import replace

from winkeye.rules.equipment import Colour
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.events import Pass, Shot, Tick
from winkeye.rules.play.game import Game
from winkeye.rules.position import FULL_SET, Position, Squop, State

BLUE, GREEN, RED, YELLOW = Colour


def ids(names):
    """ "b12 g3" is blue-1, blue-2 and green-3. A letter alone is the whole colour."""
    colours = {colour[0]: colour for colour in Colour}
    return [f"{colours[name[0]]}-{number}" for name in names.split() for number in name[1:] or "123456"]


def position(free="", potted="", squops="", unseen="", **mm):
    """`squops` is like "b1>g12 r1>b1", and its winks are in play, as are those with a place. Others are unplayed."""
    pairs = [
        Squop(ids(over)[0], wink_id)
        for over, under in (squop.split(">") for squop in squops.split())
        for wink_id in ids(under)
    ]
    places = {ids(name)[0]: point for name, point in mm.items()}
    in_play = [*ids(free), *places, *(end for pair in pairs for end in (pair.over, pair.under))]
    states = dict.fromkeys(in_play, State.FREE)
    states |= dict.fromkeys(ids(potted), State.POTTED) | dict.fromkeys(ids(unseen), State.UNSEEN)
    winks = (
        replace(wink, state=states.get(wink.id, State.UNPLAYED), mm=places.get(wink.id), seen=True)
        for wink in FULL_SET.values()
    )
    return Position.of(winks, pairs)


class GameByHand:
    """Plays events a second apart. Each method returns the new state."""

    def __init__(self, first=BLUE, mode=Mode.PAIRS):
        self.game = Game.new(mode, first)

    @property
    def state(self):
        return self.game.state

    @property
    def flags(self):
        return [flag.kind for flag in self.state.flags]

    def add(self, kind, at=None, **fields):
        time_s = self.game.time_s + 1 if at is None else at
        self.game = self.game.after(kind(time_s=time_s, **fields))
        return self.state

    def shot(self, after=None, off="", **fields):
        return self.add(Shot, position=after or self.state.position, off_mat=tuple(ids(off)), **fields)

    def passes(self, count=1):
        for _ in range(count):
            self.add(Pass)
        return self.state

    def time_up(self):
        return self.add(Tick, at=self.state.time_up_s)

    def order(self, count):
        """The initials of the colours that take the next quiet shots."""
        return "".join(self.shot().last_shot.colour[0] for _ in range(count))
