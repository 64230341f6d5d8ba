from django.urls import include, path

from authoring.appending import views as appending
from authoring.data.seeds import task_views as seed
from authoring.data.seeds import views as seeds
from authoring.data.versions import views as versions
from authoring.data.views import editing, exploring, grid, sheets
from authoring.data.worlds import views as worlds
from authoring.gold import views as gold
from authoring.held_out import views as holds
from authoring.history import views as history
from authoring.own_agent import views as own_agent
from authoring.request import views as request
from authoring.task_page import findings, pickers, views
from authoring.variants import views as variants
from authoring.verifiers import answer_views, cell_views, verifier_views, wording_views
from authoring.verifiers import views as verifiers

task_patterns = [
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
    path("data/", grid.rows, name="task-data"),
    path("data/cell/", editing.cell, name="task-data-cell"),
    path("data/new/", editing.new_row, name="task-data-new"),
    path("data/delete/", editing.delete, name="task-data-delete"),
    path("data/filler/", editing.filler, name="task-data-filler"),
    path("data/upload/", sheets.upload, name="task-data-upload"),
    path("data/upload/preview/", sheets.preview, name="task-data-preview"),
    path("data/download/", sheets.download, name="task-data-download"),
    path("data/filter/", exploring.add_filter, name="task-data-filter"),
    path("data/changes/", exploring.changes, name="task-data-changes"),
    path("data/changes/revert/", exploring.revert, name="task-data-revert"),
    path("data/diagram/", exploring.diagram, name="task-data-diagram"),
    path("data/sql/", exploring.console, name="task-data-console"),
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
    path("verifiers/", verifiers.section, name="task-verifiers"),
    path("verifiers/conditions/", verifiers.redraw_conditions, name="task-conditions"),
    path("verifiers/wording/", wording_views.try_wording, name="task-wording"),
    path("verifiers/cell/", cell_views.cell, name="task-cell"),
    path("verifiers/cell/rows/", cell_views.accepted_rows, name="task-cell-rows"),
    path("verifiers/write/", cell_views.write, name="task-write"),
    path("verifiers/allowed/", answer_views.allowed, name="task-allowed"),
    path("verifiers/allowed/remove/", answer_views.disallow, name="task-disallow"),
    path("verifiers/reply/", answer_views.reply, name="task-reply-facts"),
    path("verifiers/reply/rests-on/", answer_views.rests_on, name="task-rests-on"),
    path("verifiers/alternatives/run/", answer_views.alternative, name="task-alternative"),
    path("verifiers/alternatives/add/", answer_views.accept, name="task-accept-run"),
    path("verifiers/alternatives/remove/", answer_views.withdraw, name="task-withdraw-run"),
    path("verifiers/verifier/", verifier_views.verifier, name="task-verifier"),
    path("verifiers/verifier/cell/", verifier_views.for_cell, name="task-cell-verifier"),
    path("verifiers/verifier/preview/", verifier_views.preview, name="task-verifier-preview"),
    path("verifiers/verifier/sql/", verifier_views.as_sql, name="task-verifier-sql"),
    path("verifiers/verifier/delete/", verifier_views.delete, name="task-verifier-delete"),
    path("verifiers/suggest/", verifier_views.suggest, name="task-suggest"),
    path("variants/", variants.section, name="task-variants"),
    path("variants/parameter/", variants.parameter, name="task-parameter"),
    path("variants/edit/", variants.variant, name="task-variant"),
    path("variants/gold/", variants.gold, name="task-variant-gold"),
    path("variants/verifiers/", variants.verifiers, name="task-variant-verifiers"),
    path("variants/users/", variants.users, name="task-variant-users"),
    path("worlds/add/", worlds.add_world, name="task-world-add"),
    path("worlds/remove/", worlds.remove_world, name="task-world-remove"),
    path("append/", appending.append, name="task-append"),
    path("append/tasks/", appending.other_tasks, name="task-append-choices"),
    path("hold-out/", holds.hold_out, name="task-hold-out"),
    path("lift-hold/", holds.lift, name="task-lift-hold"),
    path("own-agent/", own_agent.section, name="task-own-agent"),
    path("own-agent/calls/", own_agent.live_calls, name="task-own-agent-calls"),
    path("own-agent/close/", own_agent.close, name="task-own-agent-close"),
    path("own-agent/finish/", own_agent.finish, name="task-own-agent-finish"),
]

urlpatterns = [
    path("p/<slug:slug>/seeds/", seeds.seeds, name="seeds"),
    path("p/<slug:slug>/seeds/<int:pk>/", seeds.seed, name="seed"),
    path("p/<slug:slug>/seeds/<int:pk>/check/", seeds.check, name="seed-check"),
    path("p/<slug:slug>/seeds/checks/<int:pk>/", seeds.check_progress, name="seed-check-progress"),
    path("p/<slug:slug>/worlds/<slug:world>/versions/", versions.versions, name="world-versions"),
    path("p/<slug:slug>/worlds/<slug:world>/check/", versions.check, name="world-check"),
    path("tasks/<int:pk>/", include(task_patterns)),
    path("mcp", own_agent.mcp, name="own-agent-mcp"),
]
