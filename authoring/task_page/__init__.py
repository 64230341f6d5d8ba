"""The task page: its frame, and what its sections share."""
