"""Testing the verifiers: wrong runs derived from the gold must fail, and right ones must pass."""
