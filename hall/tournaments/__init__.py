"""What the tournaments ask of the tables, and the standings that stored games give."""
