"""Updating the ids and names in a task when its gold is edited, or is played on other data."""
