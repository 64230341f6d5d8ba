"""Building a long task by appending one task to another."""
