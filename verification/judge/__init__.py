"""Asking a judge outside a trial: about runs that a command grades, and to test the judge."""
