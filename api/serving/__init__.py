"""Running the application on this computer: its port, its addresses and its token."""
