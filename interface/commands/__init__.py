"""One module for each command. Each imports OpenCV and the server only when it runs."""
