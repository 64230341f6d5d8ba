"""The signals through which the apps that import this one hear of its changes."""

from django.dispatch import Signal

# Sent with `actor` and `project`, in the transaction that publishes a version of one of the project's own worlds.
world_published = Signal()
