"""Each player's results, and the figures from their shots."""
