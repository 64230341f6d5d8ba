from django.urls import path

from authoring.verifiers import answer_views, cell_views, verifier_views, views, wording_views

urlpatterns = [
    path("", views.section, name="task-verifiers"),
    path("conditions/", views.redraw_conditions, name="task-conditions"),
    path("wording/", wording_views.try_wording, name="task-wording"),
    path("cell/", cell_views.cell, name="task-cell"),
    path("cell/rows/", cell_views.accepted_rows, name="task-cell-rows"),
    path("write/", cell_views.write, name="task-write"),
    path("allowed/", answer_views.allowed, name="task-allowed"),
    path("allowed/remove/", answer_views.disallow, name="task-disallow"),
    path("reply/", answer_views.reply, name="task-reply-facts"),
    path("alternatives/run/", answer_views.alternative, name="task-alternative"),
    path("alternatives/add/", answer_views.accept, name="task-accept-run"),
    path("alternatives/remove/", answer_views.withdraw, name="task-withdraw-run"),
    path("verifier/", verifier_views.verifier, name="task-verifier"),
    path("verifier/cell/", verifier_views.for_cell, name="task-cell-verifier"),
    path("verifier/preview/", verifier_views.preview, name="task-verifier-preview"),
    path("verifier/sql/", verifier_views.as_sql, name="task-verifier-sql"),
    path("verifier/delete/", verifier_views.delete, name="task-verifier-delete"),
    path("suggest/", verifier_views.suggest, name="task-suggest"),
]
