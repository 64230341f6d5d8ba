"""Functions and filters for the pages of tasks. goldsmith.templating offers them to the templates."""
