"""People working together on a project: its task list, review, blind solves, standards, targets and charts."""
