"""How unlikely each thing is, as a negative natural logarithm: a cost of 3 is one time in 20, and 7 one in 1,100.

The priors are rough rates of play, and only their differences matter. `training.following_odds` measures the rest.
"""

import math

import numpy as np

# Differences of cost are multiplied by this, to give the log odds that are stated.
SHARPNESS = 1.25

# Shots
SHOT = 1.0
POT, POT_FROM_A_CORNER = 1.0, 4.0
OFF_THE_MAT, KNOCKED_INTO_THE_POT = 3.5, 3.0
# Shots from near the pot are gentler, and have further to go to an edge.
OFF_FROM_THE_MIDDLE = 1.0
# Few shots move their wink by less than these distances, and readings often differ by the first.
SHORT_MOVES = ((4.0, 2.5), (8.0, 1.0))
# The wink that was played stayed where it was, and one beneath it moved.
PLAYED_WINK_STAYS = 2.0
# Another wink moved too: one in the same pile, one where a wink landed, or one merely nearby.
IN_ITS_PILE, WHERE_IT_LANDED, NEARBY = 1.0, 1.8, 4.5
OUT_OF_REACH = 12.0
# A wink came to rest without being made out: as it lay under the one that carried it, further under that one, or
# behind the pot's lip or on its like.
CARRIED, SLID_BENEATH, TUCKED_AWAY = 0.8, 3.0, 5.0
# A wink landed just where another of its colour lay, which looks the same as a nudge to that one.
SQUARELY_ON_ITS_LIKE = 3.0
# A wink stopped by the edge; and one that wasn't seen to go off lies just where it would be put back.
ENDS_BY_THE_EDGE, AS_IF_PUT_BACK = 2.0, 0.7
NO_CLEAR_VIEW_BETWEEN = 2.5
TOO_SOON = 4.0
# Players put a wink back, and undo squops after a pot-out, before they go on.
BEFORE_PUTTING_RIGHT = 3.5

# Turns
PASS, PASS_AGAIN = 3.9, 1.5
OUT_OF_TURN = 7.0
SQUOPPED_WINK_PLAYED = 6.0
UNKNOWN_TURN = 1.0

# Before a game
NO_SQUIDGE_OFF, WRONG_WINNER, ANOTHER_WARM_UP = 2.0, 1.5, 3.0
WARMING_UP, WARM_UP_SHOT = 3.5, 1.4
GOING_HOME = 0.4
# A game began with a wink that never seemed to go back. Two rounds of shots in turn make up for it.
NOT_ALL_HOME = 11.0

# By hand
DESQUOP, ODD_DESQUOP = 0.7, 3.0
PUT_BACK = 3.0
PILE_PARTED = 7.0
GAP, GAP_IN_THE_FRAMES, EACH_UNSEEN_MOVE = 11.0, 3.0, 1.5
CLEARING_EARLY, CLEARING_IN_THE_ROUNDS, EACH_CLEARING_MOVE = 5.0, 3.0, 0.7
# While clearing up, nobody pots a wink, brings one in, squops one or moves a lone one about.
LIKE_PLAY = 3.0
PRACTICE_CLEARED, GAME_ABANDONED = 3.0, 9.0

# A wink wasn't where it was believed to be: one that had never been made out, or one that had been plainly seen.
SUPPOSED_WRONGLY, SEEN_WRONGLY = 2.5, 8.0
FAR_FROM_WHERE_SUPPOSED, NEVER_POTTED = 1.5, 4.5

# The picture
# A wink moved and the picture there is as it was; and the reverse, for one that seems to have shifted.
UNCHANGED_PIXELS, CHANGED_PIXELS = 7.0, 2.0
NO_NEW_WINK_IN_ITS_CORNER = 3.0
# A corner shows fewer winks and none was played: those left overlap, or lie apart, or there are none.
INTO_A_HEAP, STACKED_OR_HELD, CORNER_LEFT_BARE = 1.0, 6.5, 8.0
MOST_FOR_A_DISC, MOST_FOR_A_SHIFT, MOST_FOR_A_SIZE = 9.0, 5.5, 4.0
MOST_FOR_A_TWIN, MOST_FOR_AN_ORDER, MOST_FOR_A_COVERED_SIZE = 4.5, 3.0, 2.5
# The reader's log odds overstate: these are what each is worth.
DISC_WEIGHT, SIZE_WEIGHT, TOUCH_WEIGHT, ORDER_WEIGHT = 0.75, 0.6, 0.6, 0.6
# The log odds that a wink which lands on another is the upper one.
LANDS_ON_TOP = 6.0
# A wink went into the pot and shows nothing new: it looks like the pot, or fell on its own colour, or neither.
BLENDS_IN, ON_ITS_LIKE, NOT_IN_THE_POT = 0.7, 1.5, 4.5
# More of a colour shows in the pot, and none was potted: for each fifth of a wink, or if the colour is new there.
MORE_SHOWS, NEW_COLOUR_SHOWS = 1.6, 8.0

_SHARES_SHOWING, _COSTS_OF_A_MISS = (0.06, 0.15, 0.3, 0.6, 1.0), (0.0, 1.0, 2.5, 5.0, MOST_FOR_A_DISC)


def of_a_miss(share_showing: float) -> float:
    """That the reader finds no disc for a wink which shows this much of its face."""
    return float(np.interp(share_showing, _SHARES_SHOWING, _COSTS_OF_A_MISS))


def of_a_shift(distance_mm: float, error_mm: float) -> float:
    """That two readings of one wink are this far apart: a Student's t with four degrees of freedom."""
    return min(3 * math.log1p((max(distance_mm - error_mm, 0) / error_mm) ** 2 / 4), MOST_FOR_A_SHIFT)


def of_an_absence(seconds: float) -> float:
    """That a wink takes this long to come to rest. Most fly for a moment, and a few roll."""
    return float(np.interp(seconds, (0.4, 2.0), (0.0, UNCHANGED_PIXELS)))


def of_a_phantom(seconds: float, surprise: float) -> float:
    """That a disc which lay in view for this long was never a wink, so that whoever seemed to play it had passed."""
    return max(SEEN_WRONGLY, surprise) + PASS * min(seconds / 5, 1) * surprise / MOST_FOR_A_DISC


def of(chance: float, most: float) -> float:
    return -math.log(min(chance + math.exp(-most), 1))


def chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
