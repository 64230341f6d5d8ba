"""Handling users' files safely: encodings, JSON, zips, paths, size limits and scratch space."""
