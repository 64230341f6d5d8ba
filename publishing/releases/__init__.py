"""Releases: freezing approved tasks, building and checking their files, and publishing them."""
