"""Games that were played elsewhere, from their records or their videos."""
