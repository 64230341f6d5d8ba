"""Hugging Face: its token, downloading a dataset, and uploading a release."""
