"""One job with other values, people or data: a task's variants."""
