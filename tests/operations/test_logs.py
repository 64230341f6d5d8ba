import io
import json
import logging

import pytest
from django.test import Client

from core.accounts import invitations, services
from core.accounts.tokens import make_token
from core.logs import JsonFormatter, TextFormatter, without_secrets


@pytest.fixture
def written(caplog):
    """A function that starts a log with a formatter, and gives the stream that it goes to."""
    caplog.set_level(logging.INFO, "goldsmith")
    handler = logging.StreamHandler(io.StringIO())
    logging.getLogger().addHandler(handler)

    def start(formatter):
        handler.setFormatter(formatter)
        return handler.stream

    yield start
    logging.getLogger().removeHandler(handler)


def lines(stream):
    return [json.loads(line) for line in stream.getvalue().splitlines()]


def test_a_request_is_one_line_with_its_id_route_status_time_and_user(written, client, author, project):
    log = written(JsonFormatter())
    client.force_login(author)
    response = client.get(f"/p/{project.slug}/members?q=private")
    Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {make_token(actor=author, name='Script')}"})
    Client().get("/no/such/\npage")
    Client().get("/healthz/web")
    page, api, missing = lines(log)
    assert page["request_id"] == response["X-Request-ID"] != api["request_id"]
    assert (page["method"], page["route"], page["status"], page["user"]) == (
        "GET",
        "/p/<slug:slug>/members",
        200,
        author.pk,
    )
    assert page["duration_ms"] > 0
    assert (api["route"], api["user"]) == ("/api/v1/me/", author.pk)
    assert (missing["route"], missing["status"], missing["user"]) == ("other", 404, None)


def test_a_proxys_request_id_is_kept_if_it_is_plain(db, client):
    assert client.get("/session", headers={"X-Request-ID": "from-the-proxy"})["X-Request-ID"] == "from-the-proxy"
    assert "<" not in client.get("/session", headers={"X-Request-ID": "<script>alert</script>"})["X-Request-ID"]


@pytest.mark.parametrize("formatter", [JsonFormatter, TextFormatter])
def test_a_link_that_fails_is_logged_without_its_secret(written, formatter, project, lead, author, monkeypatch):
    links = [
        invitations.invite(actor=lead, project=project, role="viewer", days=1, places=1)[1],
        services.path_to_choose_password(author),
        services.setup_path(),
    ]
    log = written(formatter())
    for module, name in [(invitations, "find"), (services, "owner_of_link"), (services, "needs_setup")]:
        monkeypatch.setattr(module, name, lambda *_: 1 / 0)
    for link in links:
        assert Client(raise_request_exception=False).get(link).status_code == 500
        assert Client(enforce_csrf_checks=True).post(link).status_code == 403
        assert link[-20:] not in log.getvalue()
    assert log.getvalue().count("ZeroDivisionError") == 3
    if formatter is JsonFormatter:
        error, request = lines(log)[:2]
        assert (error["level"], error["request_id"], request["status"]) == ("error", request["request_id"], 500)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Cannot connect to redis://:hunter2@redis:6379/0.", "Cannot connect to redis://:[hidden]@redis:6379/0."),
        ("smtps://me:p@ss@mail:465", "smtps://me:[hidden]@mail:465"),
        ("POST /mcp?token=abc-DEF_1&x=1", "POST /mcp?token=[hidden]&x=1"),
        ("Authorization: Bearer gs_0123456789abcdef", "Authorization: Bearer [hidden]"),
        ("http://127.0.0.1:8000/password/lost", "http://127.0.0.1:8000/password/lost"),
    ],
)
def test_secrets_in_a_librarys_message_are_hidden(text, kept):
    assert without_secrets(text) == kept
