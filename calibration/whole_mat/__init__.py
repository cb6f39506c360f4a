"""Finding the mat by its four edges."""
