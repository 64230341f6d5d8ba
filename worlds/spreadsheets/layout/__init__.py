"""Finding the table in a sheet: its headings, and which lines are rows."""
