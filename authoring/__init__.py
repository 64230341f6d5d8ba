"""The work on tasks: drafts, the workbench, review and file formats."""
