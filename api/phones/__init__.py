"""A phone's browser as a table's camera: its link, its frames, and the HTTPS port that browsers insist on."""
