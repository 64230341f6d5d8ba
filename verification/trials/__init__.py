"""A model's attempt at a task, in plain Python. `verification.batches` stores and schedules these."""
