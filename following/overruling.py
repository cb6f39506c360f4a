"""A person's word outranks the picture. It goes into every hypothesis, and holds until those winks move."""

import math
from dataclasses import dataclass, replace

from winkeye.following.doubts import asks_if_final
from winkeye.following.hypotheses import Hypothesis, Kind, Stage, Step
from winkeye.following.layout import NUMBERS, SUPPOSED_ERROR_MM, Contact, Layout, Pair, Where, place_in, ruled_squops
from winkeye.following.likelihood import fit_of
from winkeye.following.tracks import View
from winkeye.readings.open_doubts import present_reading
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import CONTACT_KINDS
from winkeye.rules.play.game import Game
from winkeye.rules.position import Position, Wink

# A position is rounded when it is stored.
_ROUNDING_MM = 0.2


def given(game: Game, layout: Layout, time_s: float) -> Step:
    """The recorded game as a first step."""
    state = game.state
    is_kept = asks_if_final(present_reading(game))
    stage = Stage.CLEARING if state.is_over or is_kept else Stage.PLAY if state.due else Stage.BEFORE
    return Step(Kind.GIVEN, stage, layout, time_s, state.due)


@dataclass(frozen=True)
class Ruling:
    """What a person has changed or confirmed."""

    position: Position
    winks: frozenset[int]
    pairs: frozenset[Pair]

    @classmethod
    def between(cls, was: Reading, now: Reading) -> "Ruling":
        still_open = {(doubt.kind, frozenset(doubt.winks)) for doubt in now.doubts}
        answered = [doubt for doubt in was.doubts if (doubt.kind, frozenset(doubt.winks)) not in still_open]
        winks = {wink.id for wink in now.position.winks if _differs(was.position.wink(wink.id), wink)}
        winks.update(*(doubt.winks for doubt in answered if doubt.kind not in CONTACT_KINDS))
        before, after = ({(squop.over, squop.under) for squop in each.position.squops} for each in (was, now))
        pairs = [*before ^ after, *(d.winks for d in answered if d.kind in CONTACT_KINDS and len(d.winks) == 2)]
        numbered = (sorted(NUMBERS[wink] for wink in pair) for pair in pairs)
        return cls(now.position, frozenset(NUMBERS[wink] for wink in winks), frozenset((a, b) for a, b in numbered))

    def applied_to(self, hypothesis: Hypothesis, game: Game, view: View) -> Hypothesis:
        """The past is now the record's, so the hypothesis keeps only what it believes of the other winks."""
        layout, places = hypothesis.layout, {}
        for wink_id, number in NUMBERS.items():
            was, now = layout.places[number], place_in(self.position, wink_id, layout.origin_mm)
            is_as_it_was = was.where is now.where and (not (was.mm and now.mm) or math.dist(was.mm, now.mm) < 2)
            if number in self.winks:
                places[number] = replace(
                    was if is_as_it_was else replace(now, error_mm=SUPPOSED_ERROR_MM), is_ruled=True, proof=math.inf
                )
        layout = layout.moved(places, lands=False)
        squops = ruled_squops(self.position)
        pairs = self.pairs | {pair for pair in (*layout.contacts, *squops) if not self.winks.isdisjoint(pair)}
        on_mat = set(layout.numbers(Where.MAT))
        contacts = {pair: squops.get(pair, Contact.ruled(None)) for pair in pairs if on_mat.issuperset(pair)}
        layout = replace(layout, contacts={**layout.contacts, **contacts})
        # The discs that the camera took for those winks are overruled too.
        disowned = {track for number, track in hypothesis.fit.matches.items() if number in self.winks}
        strays = fit_of(layout, view, hypothesis.fit, (), ()).strays.keys()
        colours = {self.position.wink(wink_id).colour for wink_id, number in NUMBERS.items() if number in self.winks}
        excused = {track for track in strays if track in disowned or track.disc.colour in colours}
        history = (given(game, layout, view.time_s),)
        corners = hypothesis.corners.overruled(colours)
        return replace(hypothesis, history=history, moves={}, corners=corners, excused=hypothesis.excused | excused)

    def allows(self, hypothesis: Hypothesis) -> bool:
        """Whether a rival agrees about the winks that were ruled on."""
        mine = hypothesis.layout.position
        return not any(_differs(mine.winks[n], self.position.wink(mine.winks[n].id), 3.0) for n in self.winks)


def _differs(was: Wink, now: Wink, within_mm: float = _ROUNDING_MM) -> bool:
    if was.state is not now.state and not (was.in_play and now.in_play):
        return True
    return now.in_play and now.mm is not None and (was.mm is None or math.dist(was.mm, now.mm) > within_mm)
