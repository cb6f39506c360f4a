"""Games played and observed with no pictures, so that hundreds can be followed in minutes."""
