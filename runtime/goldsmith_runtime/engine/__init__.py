"""Runs a world. Plain Python that never imports Django."""
