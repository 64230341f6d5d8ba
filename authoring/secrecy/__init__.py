"""Which tasks could give each other's gold away, and who has seen a gold."""
