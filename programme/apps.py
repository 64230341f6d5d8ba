from django.apps import AppConfig


class ProgrammeConfig(AppConfig):
    name = "programme"

    def ready(self) -> None:
        from authoring.signals import may_be_held_up
        from core.signals import rights_changed
        from programme.queues import holdups, lost_rights

        rights_changed.connect(lost_rights.take_back_work)
        may_be_held_up.connect(holdups.report)
