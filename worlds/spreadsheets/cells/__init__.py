"""Reading a column's cells as dates, numbers, text or the names of rows."""
