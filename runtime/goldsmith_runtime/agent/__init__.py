"""A model's attempt at a task, in plain Python. `verification.trials` stores and schedules these."""
