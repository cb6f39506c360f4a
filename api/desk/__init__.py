"""The desk on the web: its routes, and the ports and addresses that it opens."""
