"""From a camera's frames to a game's events, by way of `vision` and `following`."""
