"""The signals through which the apps that import this one hear of its changes."""

from django.dispatch import Signal

# Each is sent with `project` and `spec`: the first before an edit's transaction, and the second inside it.
draft_saving = Signal()
draft_saved = Signal()

# Sent with `project` and `tasks`, when it may be that nobody is left who can solve or review those tasks.
may_be_held_up = Signal()
