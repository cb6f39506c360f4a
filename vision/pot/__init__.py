"""The pot and its contents."""
