"""A task's history: what changed, undo, and restoring an earlier version."""
