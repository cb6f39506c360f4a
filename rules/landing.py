"""Where winks tend to lie once they have been played."""

import math

# Most lie within the first distance of the pot, and the rest are scattered. Each has its share of all winks.
SPREADS_MM = ((120.0, 0.7), (350.0, 0.12))


def density_in_play(from_pot_mm: float) -> float:
    """The chance that a given wink is in play in a square millimetre this far from the pot."""
    return sum(
        share * math.exp(-((from_pot_mm / spread_mm) ** 2) / 2) / (2 * math.pi * spread_mm**2)
        for spread_mm, share in SPREADS_MM
    )
