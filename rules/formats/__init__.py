"""The JSON of positions, events, records and standings."""
