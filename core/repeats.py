"""Does what a POST asks only once, however often it arrives.

Each drawing of a form has a random key, and scripts send one as a header. A request with the same sender, key, address
and contents as an earlier one is a repeat: it waits for the first, and is told how that ended. Someone who means to do
a thing twice does it from a form that has a new key.

An answer may hold a secret, such as a new token. It is kept briefly, encrypted with a key that is worked out from the
request and never stored.
"""

import hashlib
import json
import logging
import secrets
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.backends.utils import csrf_input
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import lazy
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString

from core.error_pages import error_response
from core.middleware import GetResponse
from core.models import SentForm

logger = logging.getLogger(__name__)

FIELD = "form_key"
HEADER = "Idempotency-Key"
WAIT_SECONDS = 10
LOOK_EVERY_SECONDS = 0.05
# How long a repeat gets the first answer, and how long it is known for a repeat.
FOR_A_FORM = timedelta(seconds=10), timedelta(seconds=settings.SESSION_COOKIE_AGE)
FOR_A_SCRIPT = timedelta(minutes=10), timedelta(days=1)
FOR_A_VISITOR = timedelta(seconds=10), timedelta(minutes=1)
ALREADY_DONE = "This had been sent before, so it was not done again."
NOT_FINISHED = (
    "This was sent before, and is still being worked on or was interrupted. "
    "Look whether it has been done before you send it from a fresh page."
)


@dataclass
class _Claim:
    """The first of several identical requests, which is the one that gets handled."""

    digest: str
    seal: bytes
    periods: tuple[timedelta, timedelta]
    has_written: bool = False


def form_keys(request: HttpRequest) -> dict[str, object]:
    """Add a new key to each `csrf_input`, so that every form has one."""

    def inputs() -> str:
        key = secrets.token_urlsafe(16)
        return format_html('{}<input type="hidden" name="{}" value="{}">', csrf_input(request), FIELD, key)

    return {"csrf_input": lazy(inputs, SafeString)()}


class RepeatsMiddleware(MiddlewareMixin):
    """Answers a repeated form. It follows the sign-in checks, so the API calls `answer_to_repeat` after its own."""

    def process_view(self, request: HttpRequest, view: object, *arguments: object) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        return answer_to_repeat(request, request.headers.get(HEADER) or request.POST.get(FIELD))


def keep_answers(get_response: GetResponse) -> GetResponse:
    """Store the answer to a first request, for its repeats.

    This comes before the middleware that sets cookies, since a browser drops the first answer to a double click.
    """

    def keeping(request: HttpRequest) -> HttpResponse:
        def note_writes(execute: Callable[..., object], sql: str, *rest: object) -> object:
            if claim := request.META.get(__name__):
                claim.has_written |= sql.startswith(("INSERT", "UPDATE", "DELETE"))
            return execute(sql, *rest)

        with connection.execute_wrapper(note_writes):
            response = get_response(request)
        if claim := request.META.pop(__name__, None):
            try:
                _finish(claim, request, response)
            except DatabaseError as error:  # The answer is true all the same.
                logger.warning("The answer to a form could not be kept: %s", error)
        return response

    return keeping


def answer_to_repeat(request: HttpRequest, key: str | None) -> HttpResponse | None:
    """Return the answer for a repeat, or None if the request is the first of its kind or has no key."""
    if not key:
        return None
    whole = salted_hmac(__name__, _described(request, key), algorithm="sha512").digest()
    periods = FOR_A_SCRIPT if HEADER in request.headers else FOR_A_FORM
    claim = _Claim(whole[:32].hex(), urlsafe_b64encode(whole[32:]), periods if request.user.pk else FOR_A_VISITOR)
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        first = SentForm.objects.filter(pk=claim.digest).first()
        if first is None and _take(claim):
            request.META[__name__] = claim
            return None
        if first and first.landing is not None:
            return _answer_again(claim, request, first)
        time.sleep(LOOK_EVERY_SECONDS)
    return error_response(request, 429, "That is not finished yet", NOT_FINISHED)


def _described(request: HttpRequest, key: str) -> str:
    # The token against forgery is left out: a page's script swaps it for the cookie's.
    fields = sorted(item for item in request.POST.lists() if item[0] not in ("csrfmiddlewaretoken", FIELD))
    contents = hashlib.sha256(request.body if request.content_type == "application/json" else b"")
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((name, upload.name, upload.size))
            for chunk in upload.chunks():
                contents.update(chunk)
            upload.seek(0)
    return json.dumps([request.user.pk, key, request.get_full_path(), fields, files, contents.hexdigest()])


def _take(claim: _Claim) -> bool:
    """Try to take the claim. The primary key settles which of two requests at once is the first."""
    try:
        with transaction.atomic():
            SentForm.objects.create(digest=claim.digest, kept_until=timezone.now() + claim.periods[1])
    except IntegrityError:
        return False
    return True


def _finish(claim: _Claim, request: HttpRequest, response: HttpResponse) -> None:
    """Keep the answer. A refusal, a download or a request that changed nothing is forgotten, and may be resent."""
    from cryptography.fernet import Fernet  # slow to import

    sent, now = SentForm.objects.filter(pk=claim.digest), timezone.now()
    if response.status_code >= 400 or response.streaming or not claim.has_written:
        sent.delete()
        return
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    head = json.dumps([response.status_code, dict(response.headers), cookies]).encode()
    sent.update(
        landing=Fernet(claim.seal).encrypt(_landing(request, response).encode()),
        answer=Fernet(claim.seal).encrypt(head + b"\n" + response.content),
        answer_until=now + claim.periods[0],
    )


def forget_old() -> None:
    now = timezone.now()
    SentForm.objects.filter(kept_until__lte=now).delete()
    SentForm.objects.filter(answer_until__lte=now).update(answer=None, answer_until=None)


def _landing(request: HttpRequest, response: HttpResponse) -> str:
    """Return the page that the request led to, or else the one that its form was on."""
    came_from = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(came_from, request.get_host())
    return response.get("Location") or (came_from if is_ours else request.get_full_path())


def _answer_again(claim: _Claim, request: HttpRequest, first: SentForm) -> HttpResponse:
    from cryptography.fernet import Fernet

    if first.answer and first.answer_until and first.answer_until > timezone.now():
        head, _, content = Fernet(claim.seal).decrypt(bytes(first.answer)).partition(b"\n")
        status, headers, cookies = json.loads(head)
        response = HttpResponseRedirect(headers["Location"]) if "Location" in headers else HttpResponse(content)
        response.status_code = status
        for name, value in headers.items():
            response[name] = value
        for cookie in cookies:
            response.cookies.load(cookie)
        return response
    if HEADER in request.headers:
        return error_response(request, 422, "That has been done", ALREADY_DONE)
    messages.info(request, ALREADY_DONE)
    return HttpResponseRedirect(Fernet(claim.seal).decrypt(bytes(first.landing or b"")).decode(), status=303)
