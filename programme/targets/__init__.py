"""How many tasks of each kind a lead wants, and each author's share of them."""
