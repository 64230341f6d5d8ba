"""What playing a run needs: a task with all that it pins, its open worlds, and its prompt and tools."""
