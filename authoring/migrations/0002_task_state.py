from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Case, Count, OuterRef, Subquery, Value, When
from django.db.models.functions import Coalesce


def copy_states(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    task, submission, review = (
        apps.get_model("authoring", name).objects.using(editor.connection.alias)
        for name in ("Task", "Submission", "Review")
    )
    reviews = review.filter(submission=OuterRef("pk")).order_by()
    approvals = Subquery(reviews.values("submission").annotate(count=Count("pk")).values("count"))
    decided = Coalesce(
        Subquery(reviews.exclude(decision="approved").values("decision")[:1]),
        Case(When(approvals_needed__lte=approvals, then=Value("approved")), default=Value("in_review")),
    )
    state = Case(
        When(accepted=True, needs_solve=True, solve=None, then=Value("awaiting_solve")),
        When(accepted=True, then=decided),
        When(accepted=False, then=Value("needs_fixes")),
        When(job__state="failed", then=Value("draft")),
        default=Value("validating"),
    )
    current = submission.filter(revision__task=OuterRef("pk"), revision__digest=OuterRef("digest")).order_by("-pk")
    task.update(state=Coalesce(Subquery(current.annotate(state=state).values("state")[:1]), Value("draft")))


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0001_initial"),
        ("core", "0004_job_attempts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="state",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("validating", "Validating"),
                    ("needs_fixes", "Needs fixes"),
                    ("awaiting_solve", "Awaiting solve"),
                    ("in_review", "In review"),
                    ("changes_requested", "Changes requested"),
                    ("approved", "Approved"),
                    ("rejected", "Rejected"),
                ],
                default="draft",
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["project", "state", "archived_at", "author", "id"], name="tasks_by_state"),
        ),
        migrations.RunPython(copy_states, migrations.RunPython.noop),
    ]
