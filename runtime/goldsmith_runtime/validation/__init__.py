"""Proving a task sound: lint, the assay, the fixes that findings offer, and suggested SQL."""
