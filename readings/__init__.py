"""A position with its doubts, and answering or editing it. No pictures."""
