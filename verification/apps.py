from django.apps import AppConfig


class VerificationConfig(AppConfig):
    name = "verification"

    def ready(self) -> None:
        from authoring.signals import draft_saved, draft_saving
        from verification.trials.services import prepare_regrade, regrade

        draft_saving.connect(prepare_regrade)
        draft_saved.connect(regrade)
