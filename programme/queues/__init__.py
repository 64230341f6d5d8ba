"""Who gets which work: reviewers' claims on tasks, and the tasks that nobody can take further."""
