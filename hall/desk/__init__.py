"""The desk: what the organiser does to a running hall."""
