"""Tasks that span several worlds, and long tasks built from short ones."""
