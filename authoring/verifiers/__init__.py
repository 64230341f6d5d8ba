"""The Verifiers section of the task page: what counts as right, and the checks that hold a run to it."""
