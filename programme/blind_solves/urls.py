from django.urls import path

from programme.blind_solves import views

urlpatterns = [
    path("", views.solve, name="solve"),
    path("form/", views.step_form, name="solve-form"),
    path("answer/", views.answer, name="solve-answer"),
    path("record/", views.record, name="solve-record"),
    path("take-back/", views.take_back, name="solve-take-back"),
    path("ask/", views.ask, name="solve-ask"),
    path("finish/", views.finish, name="solve-finish"),
    path("give-up/", views.give_up, name="solve-give-up"),
]
