from django.apps import AppConfig


class JobFilesConfig(AppConfig):
    name = "publishing.job_files"
    label = "transfer"  # Stored databases and backups know its table and its migrations by this name.
