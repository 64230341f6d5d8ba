"""Work on a world's rows. It runs in the sandbox, so nothing here imports Django."""
