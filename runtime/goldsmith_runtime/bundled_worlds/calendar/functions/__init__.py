"""The calendar tools that SQL cannot say. Each takes the call and its checked arguments, and gives the answer."""
