"""Submitting a task and deciding on it."""
