"""The pages and forms of the Data section."""
