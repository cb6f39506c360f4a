"""The desk: what the organiser does to the running server, from a page on the laptop."""
