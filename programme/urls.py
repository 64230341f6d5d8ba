from django.urls import include, path

from programme.audit_log.views import audit_log
from programme.blind_solves import views as solving
from programme.charts.views import charts
from programme.home.views import home
from programme.notifications.views import notifications
from programme.review import views as review
from programme.standards import views as standards
from programme.targets.views import target, target_list
from programme.task_list import views as task_list
from programme.upgrades import views as upgrades

task_patterns = [
    path("submit/", review.submit, name="task-submit"),
    path("review/", review.review, name="task-review"),
    path("review/skip/", review.skip, name="task-skip"),
    path("review/renew/", review.renew, name="task-renew"),
    path("comments/", review.comment, name="task-comment"),
    path("comments/<int:comment_id>/", review.resolve, name="task-resolve"),
]

solve_patterns = [
    path("", solving.solve, name="solve"),
    path("form/", solving.step_form, name="solve-form"),
    path("answer/", solving.answer, name="solve-answer"),
    path("record/", solving.record, name="solve-record"),
    path("take-back/", solving.take_back, name="solve-take-back"),
    path("ask/", solving.ask, name="solve-ask"),
    path("finish/", solving.finish, name="solve-finish"),
    path("give-up/", solving.give_up, name="solve-give-up"),
]

urlpatterns = [
    path("p/<slug:slug>/", task_list.tasks, name="tasks"),
    path("p/<slug:slug>/new/", task_list.new_task, name="new-task"),
    path("p/<slug:slug>/home/", home, name="project-home"),
    path("p/<slug:slug>/charts/", charts, name="charts"),
    path("p/<slug:slug>/filters/", task_list.saved_filters, name="saved-filters"),
    path("p/<slug:slug>/bulk/", task_list.bulk, name="bulk"),
    path("p/<slug:slug>/review-next/", review.next_task, name="review-next"),
    path("p/<slug:slug>/approve-again/", review.approve_again, name="approve-again"),
    path("p/<slug:slug>/new-findings/", upgrades.new_findings, name="new-findings"),
    path("p/<slug:slug>/new-findings/progress/", upgrades.recheck_progress, name="recheck-progress"),
    path("p/<slug:slug>/honesty/", upgrades.add_honesty, name="add-honesty"),
    path("p/<slug:slug>/honesty/job/", upgrades.honesty_job, name="honesty-job"),
    path("p/<slug:slug>/solve-next/", solving.start, name="solve-next"),
    path("p/<slug:slug>/standards/", standards.standards, name="standards"),
    path("p/<slug:slug>/targets/", target_list, name="targets"),
    path("p/<slug:slug>/targets/<int:pk>/", target, name="target"),
    path("solves/<int:pk>/", include(solve_patterns)),
    path("p/<slug:slug>/audit/", audit_log, name="audit"),
    path("audit/", audit_log, name="site-audit"),
    path("notifications/", notifications, name="notifications"),
    path("tasks/<int:pk>/", include(task_patterns)),
]
