"""Someone's own agent tries a task, through a short-lived MCP address."""
