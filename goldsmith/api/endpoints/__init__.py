"""The endpoints. A module's name is their tag in the schema, and their docstrings are shown to users."""
