"""The jobs that workers run for this app."""

from core.jobs import handler
from verification.difficulty_filter import filtering
from verification.trials import running
from verification.trials.scheduling import RUN_TRIAL

handler(RUN_TRIAL, on_failure=running.give_up)(running.run_trial)

handler(filtering.SORT, on_failure=filtering.give_up)(filtering.sort_tasks)
