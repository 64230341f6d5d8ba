"""Emailing a password link to someone who has lost theirs."""

import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail

from core import audit
from core.accounts.services import end_password_links, path_to_choose_password
from core.limits import Limit
from core.models import User
from goldsmith_runtime.errors import UserError

logger = logging.getLogger(__name__)

FOR_AN_ADDRESS = Limit("reset for an address", 3, timedelta(hours=1))
FROM_A_CLIENT = Limit("reset from a client", 60, timedelta(hours=1))
BODY = """Hello {name},

Choose a new password for Goldsmith here. The link works once, for 7 days, and replaces any earlier one.

{link}

If you did not ask for it, do nothing: your password stays as it is.
"""


def email_password_link(*, email: str, client: str) -> None:
    """Email a link if the address has an account. The caller cannot tell whether it has."""
    email = email.lower()
    if FROM_A_CLIENT.spend(client) or FOR_AN_ADDRESS.spend(email):
        raise UserError("Too many links have been asked for. Look in your junk mail, or try again in an hour.")
    if user := User.objects.filter(email=email, is_active=True).first():
        end_password_links(user)
        audit.record(actor=user, project=None, action="password.link_emailed", subject=email, client=client)
        body = BODY.format(name=user.name, link=settings.SITE_URL + path_to_choose_password(user))
        # Waiting for the mail server would show who has an account, and a job would store the link.
        threading.Thread(target=_send, args=(email, body)).start()


def _send(email: str, body: str) -> None:
    try:
        send_mail("Choose a new password for Goldsmith", body, None, [email])
    except OSError as error:  # SMTP's own errors are among these.
        logger.error("The password link for %s could not be sent: %s", email, error)
