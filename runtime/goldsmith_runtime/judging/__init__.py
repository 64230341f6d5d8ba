"""Grading a run by rule: comparing its changes, calls and reply with what the task demands."""
