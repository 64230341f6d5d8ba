"""The REST API. Each endpoint is a typed function that calls the same services as the pages."""
