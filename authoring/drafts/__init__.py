"""Creating, saving and archiving drafts, and what each save keeps up to date."""
