from django.urls import include, path

from verification.model_setup import views as model_views
from verification.reports import views as report_views
from verification.trial_pages import batch_views, settings_views, task_views

task_patterns = [
    path("", task_views.trials, name="task-trials"),
    path("sort/", task_views.sort, name="task-sort"),
    path("judge/", task_views.judge_test, name="task-judge-test"),
    path("judge/start/", task_views.test_judge, name="task-judge-test-start"),
    path("<int:number>/", task_views.trial, name="task-trial"),
    path("<int:number>/accept/", task_views.accept, name="task-trial-accept"),
    path("<int:number>/gold/", task_views.start_gold, name="task-trial-gold"),
]

project_patterns = [
    path("", batch_views.trials, name="trials"),
    path("estimate/", batch_views.estimate, name="trials-estimate"),
    path("start/", batch_views.start, name="trials-start"),
    path("batches/<int:number>/", batch_views.batch, name="batch"),
    path("batches/<int:number>/cancel/", batch_views.cancel, name="batch-cancel"),
    path("batches/<int:number>/retry/", batch_views.retry, name="batch-retry"),
    path("batches/<int:number>/judge/", batch_views.judge_again, name="batch-judge"),
    path("rule/", settings_views.rule, name="trials-rule"),
    path("examiners/", settings_views.examiners, name="trials-examiners"),
    path("budget/", settings_views.budget, name="trials-budget"),
    path("report/", report_views.report, name="trials-report"),
]

urlpatterns = [
    path("p/<slug:slug>/trials/", include(project_patterns)),
    path("tasks/<int:pk>/trials/", include(task_patterns)),
    path("models", model_views.models, name="models"),
    path("models/new", model_views.edit, name="new-model"),
    path("models/<int:pk>", model_views.edit, name="model"),
    path("models/<int:pk>/test", model_views.test, name="test-model"),
    path("models/<int:pk>/remove", model_views.remove, name="remove-model"),
]
