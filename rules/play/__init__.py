"""A game as a pure function of its events."""
