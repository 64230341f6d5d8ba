"""What the writers of all formats share: their input and output, the card, zips and folders."""
