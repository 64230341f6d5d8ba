"""Settings, URLs, the Celery app and the `goldsmith` command."""
