"""People, a project and a throwaway home for every test."""

import os
import shutil
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

import django
import pytest
from django.conf import settings
from django.db import connection
from django.template.backends.jinja2 import Template
from django.test.signals import template_rendered

# Settings read the environment once, and test modules import models, so this cannot wait for a fixture.
HOME = Path(tempfile.mkdtemp(prefix="goldsmith-tests-"))
for name in [name for name in os.environ if name.startswith("GOLDSMITH_")]:
    del os.environ[name]
os.environ.update(GOLDSMITH_HOME=str(HOME), DJANGO_SETTINGS_MODULE="goldsmith.settings")
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A database of this run's own, and for SQLite a file, so that threads can share it.
on_sqlite = settings.DATABASES["default"]["ENGINE"].endswith("sqlite3")
settings.DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3") if on_sqlite else HOME.name}
django.setup()
# A shell ignores Ctrl-C for what it runs in the background, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

from authoring.drafts import services as drafts  # noqa: E402
from core.audit_guard import unguarded  # noqa: E402
from core.jobs.running import run_job  # noqa: E402
from core.models import Job, Membership, Project, User  # noqa: E402
from tests.authoring.desk import Desk  # noqa: E402
from tests.model_server import ModelServer  # noqa: E402
from tests.site import Site, throwaway_database  # noqa: E402


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Or the processes of `-n auto` would load the settings before this file gives each a home of its own."""
    del os.environ["DJANGO_SETTINGS_MODULE"]


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session", autouse=True)
def flushable_audit_log():
    """Django empties every table after a test that commits, which the audit log's triggers would refuse."""
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def flush_unguarded(self, statements):
        with unguarded(self.connection):
            flush(self, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", flush_unguarded)
        yield


@pytest.fixture(scope="session", autouse=True)
def contexts_in_responses():
    """Django's test client notes `response.context` only for its own kind of template."""
    render = Template.render

    def render_noted(self, context=None, request=None):
        template_rendered.send(sender=self, template=self.template, context=context or {})
        return render(self, context, request)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Template, "render", render_noted)
        yield


def person(name, project=None, role=None, **fields):
    user = User.objects.create(name=name, email=f"{name.split()[0].lower()}@example.com", **fields)
    if project:
        Membership.objects.create(project=project, user=user, role=role)
    return user


@pytest.fixture
def project(db):
    return Project.objects.create(slug="helpdesk", name="Helpdesk")


@pytest.fixture
def lead(project):
    return person("Lena Lead", project, "lead")


@pytest.fixture
def reviewer(project):
    return person("Ravi Reviewer", project, "reviewer")


@pytest.fixture
def author(project):
    return person("Ada Author", project, "author")


@pytest.fixture
def viewer(project):
    return person("Vic Viewer", project, "viewer")


@pytest.fixture
def outsider(db):
    return person("Otto Outsider")


@pytest.fixture
def admin(db):
    return person("Amir Admin", is_admin=True)


@pytest.fixture
def desk_for(project, author):
    return lambda spec, user=author: Desk(user, drafts.import_task(actor=user, project=project, spec=spec)[0])


@pytest.fixture
def run_jobs(db):
    """A function that runs every queued job in this thread, as a worker would, and raises what a handler raises."""

    def run():
        while job := Job.objects.filter(state="queued").order_by("id").first():
            run_job(job.id)

    return run


@pytest.fixture
def model_server():
    """A function that starts a scripted model on loopback. Scripts are in tests/model_server.py."""
    with ExitStack() as servers:
        yield lambda script: servers.enter_context(ModelServer(script))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "cases").is_dir():
        pytest.skip("The reference data is not in ../shared.")
    return folder


@pytest.fixture
def new_site(tmp_path_factory):
    """An empty home and database in which nothing has run yet."""
    with throwaway_database() as variables:
        site = Site(tmp_path_factory.mktemp("site"), variables)
        yield site
        site.stop()


@pytest.fixture
def site(new_site):
    """`goldsmith serve`, with its worker, on a free loopback port."""
    new_site.serve()
    new_site.wait_until_healthy()
    return new_site
