from django.apps import AppConfig


class ParcelsConfig(AppConfig):
    name = "publishing.parcels"
    label = "transfer"  # Stored databases and backups know its table and its migrations by this name.
