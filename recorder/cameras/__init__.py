"""Frames from devices, streams and files."""
