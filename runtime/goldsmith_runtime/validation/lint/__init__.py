"""Faults that show in a task without deriving any run from it."""
