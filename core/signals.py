"""What the apps above core need to hear of."""

from django.dispatch import Signal

# Sent in the transaction that changes what someone may do, with `actor`, `user` and `project` (None for every project).
rights_changed = Signal()
