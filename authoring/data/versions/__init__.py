"""Moving a task to another version of its seed or its world."""
