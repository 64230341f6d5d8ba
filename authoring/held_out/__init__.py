"""Held-out tasks: which they are, and holding one out or lifting that."""
