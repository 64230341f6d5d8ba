"""The blind solve: a second person does a task from what an agent would see."""
