"""A project's tasks taken together: each person's home page, the list and the charts."""
