"""Reading and writing a world's tables: rows, ids, references, a task's changes and the audit trail."""
