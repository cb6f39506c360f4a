"""Frames from devices, streams and files, and the process that each camera runs in."""
