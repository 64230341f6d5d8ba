"""A project's charts: how its tasks move through review, and what they cover."""
