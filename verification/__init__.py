"""Judging tasks and runs."""
