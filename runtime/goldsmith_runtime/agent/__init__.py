"""A trial: the loop between a model, a simulated user and the worlds, and a model's judging of the result."""
