"""A task's data: its worlds, their seeds, and the changes that it makes to their rows."""
