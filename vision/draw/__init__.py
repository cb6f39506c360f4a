"""Marked-up pictures."""
