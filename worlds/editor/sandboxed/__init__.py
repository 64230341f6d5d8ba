"""What reads a user's files and runs their SQL. It runs in the sandbox, so none of it imports Django."""
