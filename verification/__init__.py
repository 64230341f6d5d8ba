"""Trying tasks on language models: the models' setup, trials, reports, and sorting tasks by difficulty."""
