"""What the readers of all formats share: input files, their records, and what is found in them."""
