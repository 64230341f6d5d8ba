"""Keeping what depends on a value in step with it, when a gold is edited or played on other data.

All but `services` runs in the sandbox, and does not import Django.
"""
