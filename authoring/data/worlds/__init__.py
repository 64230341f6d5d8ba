"""Adding a world to a task, and removing one."""
