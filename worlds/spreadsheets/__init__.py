"""Reading and writing a world's table as a spreadsheet. Plain Python, so that it can run in the sandbox."""
