"""Which questions to ask of a photo: a card for the pot, one for the baselines, and one or two for the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from winkeye.readings.dissent import NEGLIGIBLE, Dissent, Row
from winkeye.readings.explanations import Flags
from winkeye.readings.question_cards import card
from winkeye.rules.doubts import Doubt
from winkeye.rules.equipment import Colour
from winkeye.rules.evidence import Topic
from winkeye.rules.position import State

# A hurried player reads no more than this. The rest wait for the next card.
_MOST_ROWS = 7
# A card is meant to leave less doubt than would be negligible, since its answers shift the weights a little.
_AIM = NEGLIGIBLE / 3
# On a later card, a row that only a draw or two would change is noise.
_LEAST_FOR_A_ROW = 0.001
_ON_THE_MAT = (Topic.DISC, Topic.PAIR, Topic.COVER, Topic.UNSEEN)


def questions(dissent: Dissent, most: int | None = None) -> tuple[Doubt, ...]:
    """Those that can change the score come first, and then by how much of the dissent each would settle.

    There are no more than `most`, since what is left out comes up once they are answered.
    """
    unseen = _unseen_rows(dissent)
    if dissent.weight(dissent.on_counts) <= NEGLIGIBLE and not unseen:
        return ()
    nothing = np.zeros_like(dissent.on_score)
    on_score = dissent.on_score if dissent.weight(dissent.on_score) > NEGLIGIBLE else nothing
    cards: list[tuple[float, Doubt]] = []
    agreeing = ~nothing

    def ask(rows: Sequence[Row], changes_points: bool | None = None) -> None:
        nonlocal agreeing
        # What the photo shows is put right before a person is asked what it leaves out.
        rows = sorted(rows, key=lambda row: row[0] is Topic.UNSEEN)
        settled = np.any([dissent.causes[topic][index] for topic, index in rows], axis=0) & agreeing
        if changes_points is None:
            changes_points = dissent.weight(settled & on_score) > _AIM / 2
        cards.append(
            (
                dissent.weight(settled & dissent.on_counts),
                card(dissent, rows, changes_points, not set(unseen).isdisjoint(rows)),
            )
        )
        # Later cards are chosen as if this one bore the position out.
        agreeing = agreeing & ~settled if dissent.weight(agreeing & ~settled) else agreeing

    if dissent.weight(np.asarray(dissent.causes[Topic.POT].any(axis=0))) > _AIM:
        ask([(Topic.POT, colour) for colour in range(len(Colour))])
    if rows := list(_covering(dissent, [Topic.BASELINE], dissent.on_counts, agreeing)):
        ask(rows)
    # The card for winks out of view must be answered anyway, so it has room for what only changes the counts.
    at_stake = dissent.on_counts if unseen else on_score
    if rows := [*unseen, *_covering(dissent, _ON_THE_MAT, at_stake, agreeing, unseen)][:_MOST_ROWS]:
        ask(rows, changes_points=True)
    if rows := list(_covering(dissent, _ON_THE_MAT, dissent.on_counts, agreeing))[:_MOST_ROWS]:
        ask(rows, changes_points=False)
    ranked = [doubt for _, doubt in sorted(cards, key=lambda each: (not each[1].changes_points, -each[0]))]
    if ranked and on_score.any():
        ranked[0] = replace(ranked[0], changes_points=True)
    return tuple(ranked[:most])


def _unseen_rows(dissent: Dissent) -> list[Row]:
    """A colour with a wink out of view is always asked about."""
    unseen = {wink.colour for wink in dissent.supposed if wink.state is State.UNSEEN}
    said = zip(Colour, dissent.evidence.unseen_free, strict=True)
    return [(Topic.UNSEEN, number) for number, (colour, count) in enumerate(said) if colour in unseen and count is None]


def _covering(
    dissent: Dissent, topics: Sequence[Topic], wrong: Flags, among: Flags, given: Sequence[Row] = ()
) -> Iterator[Row]:
    """Greedily, the rows that would show up most of the `wrong` explanations."""
    rows = [(topic, index) for topic in topics for index in range(len(dissent.causes[topic]))]
    causes, weights = np.concatenate([dissent.causes[topic] for topic in topics]), dissent.explanations.weights * among
    for topic, index in given:
        weights = weights * ~dissent.causes[topic][index]
    causes, right, weights = causes[:, wrong], weights[~wrong].sum(), weights[wrong]
    while (weights @ causes.any(axis=0)) > _AIM * (right + weights.sum()):
        best = int((gains := causes @ weights).argmax())
        if gains[best] < _LEAST_FOR_A_ROW and not among.all():
            return
        yield rows[best]
        weights = weights * ~causes[best]
