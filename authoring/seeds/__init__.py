"""A project's shared seeds and their versions."""
