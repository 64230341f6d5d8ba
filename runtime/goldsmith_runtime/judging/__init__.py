"""Replay, verifiers, lint, the assay and suggestions. Plain Python that runs in the sandbox."""
