"""Fitting discs to a pile: where each lies, and who is on whom."""
