"""The models that an admin has set up, and their keys."""
