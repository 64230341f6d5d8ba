"""Goldsmith's own files: task lists, a release's table of tasks, and world folders."""
