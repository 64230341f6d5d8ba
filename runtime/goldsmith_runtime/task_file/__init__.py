"""The task file: its format, its step ids and marks, and what it keeps of an imported task."""
