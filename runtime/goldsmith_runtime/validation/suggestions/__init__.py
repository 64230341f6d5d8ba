"""Writing SQL verifiers from a task's demands."""
