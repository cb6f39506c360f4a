"""The hall and its tables."""
