"""A project's list of tasks: filtering it, acting on many tasks at once, and starting a new one."""
