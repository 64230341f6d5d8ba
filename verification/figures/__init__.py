"""What trials come to: scores, end states, sorts and figures. Plain Python."""
