"""A wink that looks free may have an unseen one on it: behind the pot, at the picture's edge, or lost in a pile."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from winkeye.rules.doubts import COUNT_KINDS, Answer, Choice, Doubt, about_the_hidden
from winkeye.rules.equipment import Size
from winkeye.rules.position import Position, Squop, State, Wink
from winkeye.vision.inventory.questions import named
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.mat.top_view import Window
from winkeye.vision.piles.sightings import Sighting

# Added to the finder's log odds that a wink is covered, where no wink that was seen is on it. Set on renders.
_IN_THE_OPEN, _BY_A_BLIND_SPOT = -3.0, -1.0
# Added again where another question has an answer, at least this likely, that puts a wink that was seen on it.
_EXPLAINED, _LIKELY = -3.0, 0.2
_WORTH_ASKING = 0.06
_MOST_ASKED = 3


def suspects(
    scene: Scene, position: Position, winks: Mapping[Sighting, Wink], doubts: Sequence[Doubt]
) -> dict[Wink, float]:
    """Free winks that seem covered, with the chance that each is if some wink on the mat wasn't seen."""
    likely = (answer for doubt in doubts for answer in doubt.answers if answer.likelihood > _LIKELY)
    explained = {squop.under for answer in likely for squop in answer.squops}
    chances = {}
    for seen, wink in winks.items():
        if position.wink(wink.id).state is State.FREE:
            place = _BY_A_BLIND_SPOT if _is_by_a_blind_spot(scene, seen) else _IN_THE_OPEN
            chances[wink] = float(expit(seen.covered + place + _EXPLAINED * (wink.id in explained)))
    # The question goes by a wink's name, so it is asked of only the likeliest with each.
    by_name = {named(wink): wink for wink in sorted(chances, key=chances.__getitem__)}
    likeliest = sorted(by_name.values(), key=chances.__getitem__, reverse=True)[:_MOST_ASKED]
    return {wink: chances[wink] for wink in likeliest if chances[wink] > _WORTH_ASKING}


def asking_what_is_on_top(doubts: Sequence[Doubt], position: Position, chances: Mapping[Wink, float]) -> list[Doubt]:
    """It is asked once some unseen wink is known to be on the mat, and not at all if they prove to be potted."""
    counted = {wink for doubt in doubts if doubt.kind in COUNT_KINDS for wink in doubt.winks}
    if choices := _choices([[wink for wink in position.winks if wink.id not in counted]], chances):
        return [*doubts, about_the_hidden(choices)]

    def asking(answer: Answer) -> Answer:
        outcomes = [each.winks for each in Choice((answer,)).all_answers]
        return replace(answer, then=answer.then + _choices(outcomes, chances))

    def each_asking(doubt: Doubt) -> Doubt:
        choices = (replace(choice, answers=tuple(map(asking, choice.answers))) for choice in doubt.choices)
        return replace(doubt, choices=tuple(choices))

    return [each_asking(doubt) if doubt.kind in COUNT_KINDS else doubt for doubt in doubts]


def _choices(outcomes: Sequence[Sequence[Wink]], chances: Mapping[Wink, float]) -> tuple[Choice, ...]:
    """Which unseen wink it is changes no count, so the first of each way that the winks may prove to be stands in."""
    unseen = ([wink.id for wink in winks if wink.in_play and not wink.seen] for winks in outcomes)
    stand_ins = sorted({ids[0] for ids in unseen if ids})

    def choice(wink: Wink, chance: float) -> Choice:
        yes = Answer("Yes", squops=tuple(Squop(over, wink.id) for over in stand_ins), likelihood=chance)
        label = f"Is another wink on the {named(wink)} that is marked?"
        return Choice((Answer("No", likelihood=1 - chance), yes), label)

    return tuple(choice(wink, chance) for wink, chance in chances.items() if stand_ins)


def _is_by_a_blind_spot(scene: Scene, wink: Sighting) -> bool:
    """Whether the middle of a small wink that just overlapped it could be out of sight."""
    reach_mm, survey = wink.size.radius_mm + Size.SMALL.radius_mm, scene.survey
    window = Window.spanning(wink.apparent_mm - reach_mm, wink.apparent_mm + reach_mm, 1.0)
    blind = ~window.resample_mask(survey.shown & ~scene.hidden, survey.window)
    if scene.pot:
        blind |= scene.pot.hides(window)
    return bool(np.any(blind[window.distance_mm(wink.apparent_mm) < reach_mm]))
