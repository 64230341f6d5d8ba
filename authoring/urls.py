from django.urls import URLPattern, URLResolver, include, path

from authoring.appending import views as appending
from authoring.data.seeds import task_views as seed
from authoring.data.versions import views as versions
from authoring.data.worlds import views as worlds
from authoring.gold import views as gold
from authoring.history import views as history
from authoring.holds import views as holds
from authoring.request import views as request
from authoring.task_page import findings, pickers, views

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
    path("data/seed/", seed.choose, name="task-seed"),
    path("data/seed/share/", seed.share, name="task-seed-share"),
    path("data/seed/check/", seed.check, name="task-seed-check"),
    path("data/seed/move/", versions.move_seed, name="task-seed-move"),
    path("data/world/move/", versions.move_world, name="task-world-move"),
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
    path("worlds/add/", worlds.add_world, name="task-world-add"),
    path("worlds/remove/", worlds.remove_world, name="task-world-remove"),
    path("append/", appending.append, name="task-append"),
    path("append/tasks/", appending.other_tasks, name="task-append-choices"),
    path("hold-out/", holds.hold_out, name="task-hold-out"),
    path("lift-hold/", holds.lift, name="task-lift-hold"),
]

urlpatterns = [
    path("p/<slug:slug>/seeds/", include("authoring.data.seeds.urls")),
    path("p/<slug:slug>/worlds/<slug:world>/versions/", versions.versions, name="world-versions"),
    path("p/<slug:slug>/worlds/<slug:world>/check/", versions.check, name="world-check"),
    path("tasks/<int:pk>/", include(task_patterns)),
    path("", include("authoring.own_agent.urls")),
]
