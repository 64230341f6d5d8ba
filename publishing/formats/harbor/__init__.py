"""Harbor: a folder for each task, and runs as ATIF."""
