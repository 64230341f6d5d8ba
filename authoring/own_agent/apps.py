from django.apps import AppConfig


class OwnAgentConfig(AppConfig):
    name = "authoring.own_agent"
    label = "attempts"  # Stored databases and backups know its table and its migrations by this name.
