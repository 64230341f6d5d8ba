"""The request, and all else that the agent is given."""
