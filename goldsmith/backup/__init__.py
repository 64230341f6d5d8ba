"""A whole site as one file, and back. It spans every app and the home, so it lies above them all."""
