"""Reads users' files and runs their SQL for the editor. This runs in the sandbox, so none of it imports Django."""
