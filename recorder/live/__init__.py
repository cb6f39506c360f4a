"""The process that each live camera runs in, and what it says to the server."""
