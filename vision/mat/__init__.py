"""The mat seen from above, and what lies where on it."""
