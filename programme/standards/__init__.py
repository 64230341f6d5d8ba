"""What a lead asks of a project's tasks, and how many are wanted."""
