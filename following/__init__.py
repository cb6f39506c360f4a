"""Observations of the mat in, a game's events out."""
