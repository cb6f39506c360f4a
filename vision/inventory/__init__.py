"""Accounting for all 24 winks, and asking about those in doubt."""
