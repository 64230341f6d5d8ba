from django.apps import AppConfig


class AuthoringConfig(AppConfig):
    name = "authoring"

    def ready(self) -> None:
        from authoring.drafts.services import pin_waiting
        from worlds.signals import world_published

        world_published.connect(pin_waiting)
