"""Turning CSV, JSON and Excel workbooks into lines of cells."""
