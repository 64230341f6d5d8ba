"""Making a project's own worlds: starting one, editing its draft, trying it and publishing it."""
