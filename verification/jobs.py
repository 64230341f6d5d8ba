"""The jobs that workers run for this app."""

from core.jobs import handler
from verification.batches import running
from verification.batches.scheduling import RUN_TRIAL

handler(RUN_TRIAL, on_failure=running.give_up)(running.run_trial)
