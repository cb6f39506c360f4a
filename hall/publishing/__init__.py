"""A static site, made of the server's own pages and of files in place of its replies."""
