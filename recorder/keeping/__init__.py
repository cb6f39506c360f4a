"""Keeping the frames that a table judged by, saving them as a report, and following a report again."""
