"""What the apps above this one need to hear of."""

from django.dispatch import Signal

# Sent with `actor` and `project`, in the transaction that publishes a version of one of the project's own worlds.
world_published = Signal()
