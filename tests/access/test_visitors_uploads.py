"""The servers ask who sent a large request before they store any of it."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError, connection
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from waitress.buffers import TempfileBasedBuffer

from authoring.own_agent import services as attempts
from core.accounts.tokens import make_token
from goldsmith.serving import upload_gate
from goldsmith.serving.upload_gate import guard
from goldsmith.serving.uploaders import refusal_of_upload
from tests.forms import signed_in
from tests.programme.programme import written
from tests.site import wait_for
from tests.wsgi_server import running

PAGE, API = "/p/helpdesk/import/", "/api/v1/projects/helpdesk/imports/"
UPLOAD = encode_multipart(BOUNDARY, {"files": SimpleUploadedFile("policy.md", b"Be kind." * 400_000)})
MOST_BYTES = 4 * 2**20


@pytest.fixture
def stored(monkeypatch):
    """The temporary files that waitress has made."""
    files, make = [], TempfileBasedBuffer.newfile
    monkeypatch.setattr(TempfileBasedBuffer, "newfile", lambda self: files.append(make(self)) or files[-1])
    return files


@contextmanager
def served(gate):
    site = get_wsgi_application()

    def application(environ, start_response):
        with closing(connection):
            return site(environ, start_response)

    def closing_gate(request, size):
        with closing(connection):
            return gate(request, size)

    with (
        running(application, threads=1) as server,
        closing(HTTPConnection("127.0.0.1", server.effective_port, timeout=30)) as http,
    ):
        guard(server, closing_gate, MOST_BYTES)
        yield http


@pytest.fixture
def http(transactional_db, project):
    with served(refusal_of_upload) as client:
        yield client


def post(http, address, body=UPLOAD, headers=None):
    http.request("POST", address, body, {"Content-Type": MULTIPART_CONTENT} | (headers or {}))
    answer = http.getresponse()
    return answer.status, answer.read().decode()


def answer_to_headers_alone(port, address):
    with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as http:
        http.request("POST", address, headers={"Content-Length": "90000000"})
        return http.getresponse().status


@pytest.mark.parametrize("in_chunks", [False, True])
@pytest.mark.parametrize(
    ("address", "headers", "status", "words"),
    [
        (PAGE, {}, 413, "Sign in to send more than 0.5 MB"),
        (PAGE, {"Cookie": "goldsmith_session=" + "a" * 32, "Connection": "close"}, 413, "Sign in"),
        (PAGE, {"HX-Request": "true"}, 401, "Sign in"),
        ("/sign-in", {}, 413, "Sign in"),
        ("/nowhere", {}, 413, "Sign in"),
        (API, {}, 401, "Send a personal token"),
        (API, {"Authorization": "Bearer gsm_revoked"}, 401, "has been revoked"),
        ("/mcp?token=old", {}, 403, "jsonrpc"),
    ],
)
def test_a_visitor_reads_the_refusal_and_nothing_is_stored(http, stored, address, headers, status, words, in_chunks):
    got, text = post(http, address, iter([UPLOAD]) if in_chunks else UPLOAD, headers)
    assert (got, words in text, stored) == (status, True, [])


def test_members_uploads_are_read_and_each_request_of_a_connection_is_asked_about(http, stored, author):
    cookies = f"goldsmith_session={signed_in(author).session.session_key}; csrftoken={'a' * 32}"
    assert "1,000,000 characters" in post(http, PAGE, headers={"Cookie": cookies, "X-CSRFToken": "a" * 32})[1]
    bearer = {"Authorization": f"Bearer {make_token(actor=author, name='Script')}"}
    assert "1,000,000 characters" in post(http, API, iter([UPLOAD]), bearer)[1]
    assert (post(http, API)[0], len(stored)) == (401, 2)


@pytest.mark.parametrize("in_chunks", [False, True])
def test_too_much_from_a_member_is_refused_in_plain_words(http, author, settings, in_chunks):
    settings.MAX_REQUEST_BYTES = MOST_BYTES
    bearer = {"Authorization": f"Bearer {make_token(actor=author, name='Script')}"}
    status, text = post(http, API, iter([UPLOAD, UPLOAD]) if in_chunks else UPLOAD * 2, bearer)
    assert (status, json.loads(text)["error"]["code"]) == (413, "too_large") and "up to 4 MB at once" in text


def test_an_agent_with_an_address_may_send_a_long_message(http, author, project):
    address = attempts.begin(actor=author, task=written(author, project))
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}) + " " * 2 * upload_gate.MAX_UNASKED_BYTES
    assert post(http, address, ping, {"Content-Type": "application/json"})[0] == 200


def test_nothing_is_stored_when_the_question_fails(transactional_db, stored):
    def failing(request, size):
        raise OperationalError

    with served(failing) as http:
        assert (post(http, API)[0], stored) == (500, [])


def test_the_real_site_and_gym_answer_before_the_body_is_sent(new_site):
    new_site.serve("--no-worker")
    assert [answer_to_headers_alone(new_site.port, address) for address in (PAGE, API)] == [413, 401]
    new_site.environment["GOLDSMITH_GYM_TOKEN"] = "a-long-enough-token"
    new_site.spawn("gym", "--port", "0")
    port = wait_for(lambda: new_site.log().partition("The gym is running at http://127.0.0.1:")[2].partition("/")[0])
    assert [answer_to_headers_alone(int(port), path) for path in ("/itsm/api/seed-database", "/healthz")] == [401, 401]
