from django.apps import AppConfig


class AuthoringConfig(AppConfig):
    name = "authoring"

    def ready(self) -> None:
        from authoring.review.leaving import take_back_work  # Models cannot be imported any earlier.
        from core.signals import rights_changed

        rights_changed.connect(take_back_work)
