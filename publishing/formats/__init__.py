"""Readers and writers of task files and datasets. Plain Python: nothing here touches the database."""
