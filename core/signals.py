"""The signals through which the apps above core hear of its changes."""

from django.dispatch import Signal

# Sent in the transaction that changes what someone may do, with `actor`, `user` and `project` (None for every project).
rights_changed = Signal()
