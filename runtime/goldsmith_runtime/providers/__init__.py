"""Calls to models, through each provider's client. The clients are in the extra `models`."""
