"""The work on one task: its draft, data, request, gold, verifiers, variants and history."""
