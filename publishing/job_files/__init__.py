"""The files that a large import or export passes to or from its worker, kept in the database for a day."""
