"""Tournaments: the entry list, the draw, changes to it, and who is winning."""
