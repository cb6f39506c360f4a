"""Positions as diagrams to print. Lengths are millimetres on the paper, unless a name ends in `_mm`."""
