"""The pages on which people start trials, follow them, read their transcripts and change their settings."""
