from allauth.account import views as allauth_views
from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from core import views
from core.accounts import invitation_views, token_views
from core.accounts import views as accounts
from core.operations import probes
from core.operations import views as operations

urlpatterns: list[URLPattern | URLResolver] = [
    path("", views.home, name="home"),
    path("healthz", probes.healthz, name="healthz"),
    path("healthz/web", probes.healthz, {"with_workers": False}, name="healthz-web"),
    path("jobs", operations.jobs, name="jobs"),
    path("jobs/retry", operations.retry_all, name="retry-jobs"),
    path("jobs/<int:job>/retry", operations.retry, name="retry-job"),
    path("projects", views.projects, name="projects"),
    path("projects/new", views.new_project, name="new-project"),
    path("p/<slug:slug>/members", views.members, name="members"),
    path("p/<slug:slug>/members/<int:user_id>", views.member, name="member"),
    path("p/<slug:slug>/invitations", invitation_views.invitation_list, name="invitations"),
    path("p/<slug:slug>/invitations/<int:pk>/revoke", invitation_views.revoke, name="revoke-invitation"),
    path("join/<slug:secret>", invitation_views.join, name="join"),
    path("tokens", token_views.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke", token_views.revoke, name="revoke-token"),
    path("people", accounts.people, name="people"),
    path("people/<int:user_id>", accounts.change_person, name="change-person"),
    path("password/lost", accounts.lost_password, name="lost-password"),
    path("people/<int:user_id>/password-link", accounts.password_link, name="password-link"),
    path("password/<int:user_id>/<slug:token>", accounts.choose_password, name="choose-password"),
    path("session", accounts.session, name="session"),
    # Of django-allauth's pages, only these: nobody signs themselves up. It finds them by these names.
    path("sign-in", accounts.sign_in, name="account_login"),
    path("sign-out", allauth_views.logout, name="account_logout"),
    path("password", allauth_views.password_change, name="account_change_password"),
]
if settings.OIDC_ISSUER:
    urlpatterns.append(path("", include("core.accounts.openid")))
