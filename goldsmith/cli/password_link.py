"""Prints a password link, for an admin who has lost their password and so cannot reach the People page."""

from argparse import ArgumentParser, Namespace

from django.conf import settings

from core.accounts.services import password_path, person_with_email
from core.operations import site_key
from goldsmith.cli.serve import DEFAULT_PORT


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("email", metavar="EMAIL", help="the address that the person signs in with")


def run(options: Namespace) -> int:
    site_key.require_same()
    print_link(password_path(actor=None, user=person_with_email(options.email)))
    return 0


def print_link(path: str) -> None:
    print((settings.SITE_URL or f"http://127.0.0.1:{DEFAULT_PORT}") + path)
