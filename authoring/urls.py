from django.urls import URLPattern, URLResolver, include, path

from authoring.audit.views import audit_log
from authoring.gold import views as gold
from authoring.history import views as history
from authoring.holdout import views as holdout
from authoring.notifications.views import notifications
from authoring.overview import views as overview
from authoring.request import views as request
from authoring.review import views as review
from authoring.solving import views as solving
from authoring.standards import views as standards
from authoring.transfer import views as transfer
from authoring.trials import urls as trials
from authoring.workbench import findings, pickers, views

task_patterns: list[URLPattern | URLResolver] = [
    path("", views.task, name="task"),
    path("progress/", views.live_progress, name="task-progress"),
    path("duplicate/", views.duplicate, name="task-duplicate"),
    path("archive/", views.archive, name="task-archive"),
    path("json/", views.task_file, name="task-json"),
    path("policy/", views.policy, name="task-policy"),
    path("pick/", pickers.pick, name="task-pick"),
    path("findings/proof/", findings.proof, name="task-proof"),
    path("findings/fix/", findings.fix, name="task-fix"),
    path("findings/reason/", findings.give_reason, name="task-reason"),
    path("history/", history.history, name="task-history"),
    path("history/<int:version>/restore/", history.restore, name="task-restore"),
    path("undo/", history.undo, name="task-undo"),
    path("data/", include("authoring.data.urls")),
    path("request/", request.section, name="task-request"),
    path("request/preview/", request.preview, name="task-preview"),
    path("request/plan/", request.draft_plan, name="task-draft-plan"),
    path("request/tools/", request.offer_gold_tools, name="task-offer-gold-tools"),
    path("gold/", gold.section, name="task-gold"),
    path("gold/answer/", gold.answer, name="task-answer"),
    path("gold/form/", gold.step_form, name="task-step-form"),
    path("gold/record/", gold.record, name="task-record"),
    path("gold/step/", gold.change_step, name="task-step"),
    path("gold/reply/", gold.reply, name="task-reply"),
    path("verifiers/", include("authoring.verifiers.urls")),
    path("variants/", include("authoring.variants.urls")),
    path("", include("authoring.combining.urls")),
    path("submit/", review.submit, name="task-submit"),
    path("review/", review.review, name="task-review"),
    path("review/skip/", review.skip, name="task-skip"),
    path("review/renew/", review.renew, name="task-renew"),
    path("comments/", review.comment, name="task-comment"),
    path("comments/<int:comment_id>/", review.resolve, name="task-resolve"),
    path("trials/", include(trials.task_patterns)),
    path("export/", transfer.section, name="task-export"),
    path("hold-out/", holdout.hold_out, name="task-hold-out"),
    path("lift-hold/", holdout.lift, name="task-lift-hold"),
]

urlpatterns = [
    path("p/<slug:slug>/", overview.tasks, name="tasks"),
    path("p/<slug:slug>/new/", overview.new_task, name="new-task"),
    path("p/<slug:slug>/home/", overview.home, name="project-home"),
    path("p/<slug:slug>/charts/", overview.charts, name="charts"),
    path("p/<slug:slug>/filters/", overview.saved_filters, name="saved-filters"),
    path("p/<slug:slug>/bulk/", overview.bulk, name="bulk"),
    path("p/<slug:slug>/review-next/", review.next_task, name="review-next"),
    path("p/<slug:slug>/solve-next/", solving.start, name="solve-next"),
    path("p/<slug:slug>/standards/", standards.standards, name="standards"),
    path("p/<slug:slug>/targets/", standards.target_list, name="targets"),
    path("p/<slug:slug>/targets/<int:pk>/", standards.target, name="target"),
    path("solves/<int:pk>/", include("authoring.solving.urls")),
    path("p/<slug:slug>/audit/", audit_log, name="audit"),
    path("audit/", audit_log, name="site-audit"),
    path("api/v1/", include("authoring.api.urls")),
    path("notifications/", notifications, name="notifications"),
    path("p/<slug:slug>/seeds/", include("authoring.seeds.urls")),
    path("p/<slug:slug>/worlds/", include("authoring.making.urls")),
    path("p/<slug:slug>/trials/", include(trials.project_patterns)),
    path("p/<slug:slug>/releases/", include("authoring.releases.urls")),
    path("tasks/<int:pk>/", include(task_patterns)),
    path("", include("authoring.transfer.urls")),
    path("", include("authoring.attempts.urls")),
]
