"""Following play: from a camera's frames to a game's events."""

from winkeye.recorder.following.follower import Follower

__all__ = ["Follower"]
