"""The Data section of a task: its seed, with the changes that the task makes to it.

`sandboxed/` reads and tries out rows, and never imports Django. The rest turns its answers into pages and edits.
"""
