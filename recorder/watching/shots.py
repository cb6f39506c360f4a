"""From a change on the mat to the shot that made it or, where no clear view came between them, the shots."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from winkeye.readings.open_doubts import with_doubts
from winkeye.readings.reading import Reading
from winkeye.recorder.watching import signs
from winkeye.rules.doubts import CONTACT_KINDS
from winkeye.rules.movement import LEAST_MOVE_MM
from winkeye.rules.play.events import Shot
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import GameState
from winkeye.rules.position import Position, State
from winkeye.vision.tracking.change import Change

# More than this can't all have been played while one part of the mat stayed hidden.
_MOST_UNSEEN_SHOTS = 3


@dataclass(frozen=True)
class Moment:
    now_s: float
    played_s: float
    went_off: frozenset[str] = frozenset()
    """Winks that were out of sight for a while, on a clear mat."""
    was_hidden: frozenset[str] = frozenset()
    """Winks that have been behind a hand ever since the last shot."""
    was_watched: bool = True
    """False if frames were missing for long enough to hide a shot."""


def shot_of(change: Change, state: GameState, moment: Moment) -> Shot:
    position = change.position
    off = {i for i in moment.went_off & change.moved if signs.is_by_the_edge(change, i)}
    off |= {i for i in change.moved if position.wink(i).state in (State.UNPLAYED, State.UNSEEN)}
    colour = signs.colour_played(change, state)
    shot = Shot(
        time_s=moment.now_s, played_s=moment.played_s, colour=colour, position=position, off_mat=tuple(sorted(off))
    )
    return with_doubts(shot, worth_asking(change.after.reading))


def taken_in_turn(change: Change, game: Game, moment: Moment) -> list[Change] | None:
    """The change as shots by the colours whose turns they were, or None if it can't have been."""
    parts: list[Change] = []
    while len(parts) < _MOST_UNSEEN_SHOTS:
        state = game.state
        mine = [w for w in map(change.before.wink, sorted(change.moved)) if w.colour is state.to_play and w.is_playable]
        if not mine:
            return None
        if parts and signs.is_one_shot(change):
            return [*parts, change]
        # Of two shots by one colour, the first must have potted.
        first = min(mine, key=lambda wink: change.position.wink(wink.id).state is not State.POTTED)
        parts.append(part_of(change, signs.set_moving_by(first.id, change)))
        game = game.after(replace(shot_of(parts[-1], state, moment), time_s=game.time_s, played_s=None))
        change = replace(change, before=parts[-1].position, moved=change.moved - parts[-1].moved)
    return None


def part_of(change: Change, moved: Collection[str]) -> Change:
    """As if only these had moved so far."""
    position = spliced(change.before, change.position, moved)
    return replace(change.with_reading(Reading(position)), moved=frozenset(moved), turned_up=frozenset())


def spliced(earlier: Position, later: Position, wink_ids: Collection[str]) -> Position:
    """The earlier position, with some winks as they are in the later, and their squops with those that are in both."""
    winks = [later.wink(wink.id) if wink.id in wink_ids else wink for wink in earlier.winks]
    in_both = {wink.id for wink in winks if signs.is_near(wink, later.wink(wink.id), LEAST_MOVE_MM)}
    squops = [squop for squop in earlier.squops if squop.over not in wink_ids and squop.under not in wink_ids]
    squops += [s for s in later.squops if {s.over, s.under} <= in_both and (s.over in wink_ids or s.under in wink_ids)]
    return Position.of(winks, squops)


def worth_asking(reading: Reading) -> Reading:
    """The order of two winks that are both squopped anyway is not worth a player's time."""
    doubts = tuple(d for d in reading.doubts if d.kind not in CONTACT_KINDS or reading.changes_counts(d))
    return replace(reading, doubts=doubts).in_order() if len(doubts) > 1 else replace(reading, doubts=doubts)
