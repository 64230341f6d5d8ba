"""Simulated business systems, with their seeds and policies."""
