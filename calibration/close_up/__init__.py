"""Finding scale and tilt from the pot and the winks, where the mat's edges don't show."""
