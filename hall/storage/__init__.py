"""The database, and what is exported from it."""
