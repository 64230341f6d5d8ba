from django.apps import AppConfig


class ProgrammeConfig(AppConfig):
    name = "programme"

    def ready(self) -> None:
        from authoring.signals import may_be_held_up
        from core.signals import rights_changed
        from programme.queues import holdups, leaving

        rights_changed.connect(leaving.take_back_work)
        may_be_held_up.connect(holdups.report)
