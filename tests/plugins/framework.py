"""Adjustments to Django's test tools."""

import pytest
from django.db import connection
from django.template.backends.jinja2 import Template
from django.test.signals import template_rendered

from core.audit_guard import unguarded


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
