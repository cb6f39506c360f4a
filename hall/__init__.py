"""Tables, tournaments, players, storage, publishing and the desk's work."""
