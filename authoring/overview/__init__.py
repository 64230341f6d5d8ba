"""A project's tasks as a list."""
