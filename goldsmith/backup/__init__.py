"""Backing a whole site up to one file, and restoring it."""
