"""Choosing a task's seed, sharing its changes as a seed, and the project's Seeds pages."""
