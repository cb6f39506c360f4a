"""Video adds memory to a photo's reading: read each part of the mat when it is clear, and say what has moved."""
