"""A task's parameters and variants, and their page."""
