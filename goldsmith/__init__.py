"""The site's wiring: settings, URLs, the Celery app, the `goldsmith` command, the API and backups."""
