"""Starting, running, paying for and regrading stored trials."""
