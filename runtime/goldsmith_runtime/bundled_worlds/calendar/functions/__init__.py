"""The calendar's tools that are written in Python. Each takes the call and its checked arguments, and answers."""
