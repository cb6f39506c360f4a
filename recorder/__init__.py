"""Cameras and videos, their processes, and kept frames."""
