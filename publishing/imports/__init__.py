"""Importing tasks, worlds, seeds and policies into a project."""
