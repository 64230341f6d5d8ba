"""Each person's home page in a project, which says what they should do next."""
