"""Judging free text by its facts, with no model."""
