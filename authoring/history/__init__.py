"""What changed in a task, and going back."""
