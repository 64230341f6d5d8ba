"""Exporting a project's tasks, its trials or one of its worlds as files."""
