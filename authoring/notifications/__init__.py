"""Telling people what has happened to their work, in the app and by email."""
