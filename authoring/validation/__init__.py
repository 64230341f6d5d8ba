"""Validating a task as its project sees it: with thresholds, variants and cached reports."""
