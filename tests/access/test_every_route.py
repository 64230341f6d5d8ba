"""Every route, page and API alike, as each role, as an outsider and as a visitor."""

import re
from copy import deepcopy
from dataclasses import dataclass

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from core.accounts.tokens import make_token
from tests.access.routes import API, IDS, PAGES, QUERY

# From the fewest rights to the most, and the first of them who has each right.
PEOPLE = ["visitor", "outsider", "viewer", "author", "reviewer", "lead", "admin"]
FIRST = {"anyone": 0, "account": 1, "view": 2, "write": 3, "review": 4, "manage": 5, "admin": 6}
IN_A_PROJECT = {"view", "write", "review", "manage"}
BOOKKEEPING = re.compile('django_session|core_ratewindow|core_apitoken" SET "used_at|authoring_task_readers')
PARAMETER = re.compile(r"<\w+:(\w+)>")


@dataclass
class Route:
    name: str
    method: str
    pattern: str
    is_api: bool

    def url(self, ids):
        def value(match):
            place = self.pattern[: match.end()]
            return str(ids[next((name for ending, name in IDS.items() if place.endswith(ending)), match[1])])

        return "/" + PARAMETER.sub(value, self.pattern)


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        whole = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, whole)
        elif endpoints := getattr(getattr(pattern.callback, "cls", None), "endpoints", None):
            yield from (Route(one.function.__name__, method, whole, True) for method, one in endpoints.items())
        else:
            yield from (Route(pattern.name, method, whole, False) for method in ("GET", "POST"))


def expectations():
    pages = {
        (name, False): dict(zip(("GET", "POST"), rights.split(), strict=True))
        for rights, names in PAGES
        for name in names.split()
    }
    methods = ("GET", "POST", "PUT", "PATCH", "DELETE")
    return pages | {(name, True): dict.fromkeys(methods, right) for right, names in API for name in names.split()}


def listed_routes():
    expected = expectations()
    return [(one, rights[one.method]) for one in routes() if (rights := expected.get((one.name, one.is_api)))]


def is_as_expected(route, right, person, response):
    status = response.status_code
    must_sign_in = status == 401 if route.is_api else status == 302 and response.url.startswith("/sign-in?next=")
    if right == "-":
        return status == 405 or (must_sign_in if person == "visitor" else status in (403, 404))
    if right in ("token", "nowhere"):
        return status == (403 if right == "token" else 404)
    if right == "monitor":
        return status == {"visitor": 401, "admin": 200}.get(person, 403)
    if right == "author":  # The scene's task is the author's, and so beyond the reviewer.
        right = "write" if person == "author" else "manage"
    if person == "visitor" and right != "anyone":
        return must_sign_in
    if right == "owner" and person != "owner":
        return status == 404
    if right == "owner" or PEOPLE.index(person) >= FIRST[right]:
        return status < 500 and status not in (401, 403, 404, 405, 429) and not must_sign_in
    return status == (404 if person == "outsider" and right in IN_A_PROJECT else 403)


def ask(client, route, ids):
    """Returns the answer and the writes that it made, which are then undone."""
    sent, cookies = [], deepcopy(client.cookies)

    def note(execute, sql, *more):
        sent.append(sql)
        return execute(sql, *more)

    with transaction.atomic(), connection.execute_wrapper(note):
        if route.is_api:
            response = client.generic(route.method, route.url(ids), "{}", "application/json")
        elif route.method == "GET":
            response = client.get(route.url(ids), QUERY)
        else:
            response = client.post(route.url(ids), QUERY, query_params=QUERY)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response, [sql for sql in sent if re.match("INSERT|UPDATE|DELETE", sql) and not BOOKKEEPING.search(sql)]


def clients_of(user):
    """For pages and for the API. Making a client is slow, so each is used again, with its first cookies."""
    browser, script = Client(raise_request_exception=False), Client(raise_request_exception=False)
    if user:
        browser.force_login(user)
        script.defaults["HTTP_AUTHORIZATION"] = f"Bearer {make_token(actor=user, name='Walk')}"
    return {False: browser, True: script}


def test_every_route_has_an_expectation_and_every_expectation_a_route():
    odd = {(route.name, route.is_api) for route in routes()} ^ set(expectations())
    assert not odd, f"Add to tests/access/routes.py, or remove from it: {sorted(name for name, _ in odd)}"


def at_the_edge(right, people):
    """The last person who lacks the right, and the first who has it."""
    if right in FIRST:
        return people[max(0, FIRST[right] - 1) : FIRST[right] + 1]
    return {"-": ["admin"], "owner": ["admin", "owner"], "author": ["author", "reviewer"]}.get(right, people)


@pytest.mark.sampled
@pytest.mark.parametrize("asked", [at_the_edge, lambda right, people: people], ids=["at the edge", "everyone"])
def test_each_person_gets_what_their_role_allows(asked, scene, outsider, viewer, author, reviewer, lead, admin):
    people = dict(zip(PEOPLE, (None, outsider, viewer, author, reviewer, lead, admin), strict=True))
    clients = {person: clients_of(user) for person, user in (people | {"owner": scene.owner}).items()}
    faults = []
    for route, right in listed_routes():
        for person in asked(right, list(clients if right == "owner" else people)):
            response, writes = ask(clients[person][route.is_api], route, scene.ids)
            place = f"{route.method} {route.name} ({right}) as {person}"
            if not is_as_expected(route, right, person, response):
                faults.append(f"{place}: {response.status_code}")
            elif writes and response.status_code in (401, 403, 404):
                faults.append(f"{place} was refused, but wrote: {writes[0][:80]}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("missing", [10**6, 10**30])
@pytest.mark.sampled
def test_an_id_that_names_nothing_is_not_found(scene, admin, missing):
    faults, clients = [], clients_of(admin)
    for route, _ in listed_routes():
        for name, value in scene.ids.items():
            if isinstance(value, int) and route.url(wrong := scene.ids | {name: missing}) != route.url(scene.ids):
                status = ask(clients[route.is_api], route, wrong)[0].status_code
                if status not in (400, 404, 405, 422):
                    faults.append(f"{route.method} {route.name}, {name}: {status}")
    assert not faults, "\n".join(faults)
