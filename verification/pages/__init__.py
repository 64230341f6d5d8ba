"""Starting trials from the pages, reading them, sorting tasks by them, and reporting on them."""
