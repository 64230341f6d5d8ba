"""Loads and runs worlds: their tables, tools and seeds, and the sandbox that users' SQL runs in."""
