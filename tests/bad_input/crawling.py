"""Asks for every route, follows what the pages link to and sends their forms, undoing whatever that writes."""

import re
from collections import deque
from copy import deepcopy
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import parse_qs, urljoin, urlsplit

from django.db import transaction
from django.urls import Resolver404, resolve

from tests.access.routes import QUERY
from tests.access.test_every_route import listed_routes

TYPED = (None, "text", "search")


@dataclass
class Ask:
    method: str
    url: str
    fields: dict = field(default_factory=dict)
    by_htmx: bool = False


class Page(HTMLParser):
    """Its tags, and what can be asked for from it. `typed` goes into each box for text."""

    def __init__(self, url, html, typed):
        super().__init__()
        self.url, self.typed, self.tags, self.asks, self.fields, self.select = url, typed, [], [], {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, given := dict(attributes)))
        name = given.get("name")
        if tag == "form":
            self.fields = {}
            if not given.keys() & {"hx-get", "hx-post"} and given.get("method") != "dialog":
                self._add(given.get("method", "get").upper(), given.get("action", ""), self.fields)
        elif tag == "a" and given.get("href", "").startswith(("/", "?")):
            self._add("GET", given["href"], {})
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select and (self.select not in self.fields or "selected" in given):
            self.fields[self.select] = given.get("value") or ""
        elif name and (tag == "textarea" or (tag == "input" and given.get("type") in TYPED)):
            self.fields[name] = self.typed
        elif name and tag in ("input", "button"):
            self.fields.setdefault(name, given.get("value") or "")
        for method in ("get", "post"):
            if f"hx-{method}" in given:
                self._add(method.upper(), given[f"hx-{method}"] or "", self.fields, by_htmx=True)

    def _add(self, method, link, fields, by_htmx=False):
        self.asks.append(Ask(method, urljoin(self.url, link), fields, by_htmx))


def _novelties(ask, only):
    """A request is made only if it is the first to its route, or has a new field or a new name in its query."""
    address = urlsplit(ask.url)
    try:
        route = resolve(address.path).route
    except Resolver404:
        return set()
    if only and (only not in route or ask.method != "GET"):
        return set()
    fields = {(ask.method, route, re.split(r"[.:]|\d", name)[0]) for name in ("", *ask.fields)}
    return fields | set(parse_qs(address.query))


def crawl(client, ids, typed, unseen, only=""):
    """Each request with its response, its content and, for HTML, its Page. Scripts add `unseen` to a POST.

    With `only`, it just reads the routes that have that in their address.
    """
    waiting = deque(
        Ask(route.method, route.url(ids), {} if route.is_api else QUERY)
        for route, right in listed_routes()
        if right != "-" and only in route.pattern and (route.method == "GET" or not route.is_api)
    )
    known = set()
    while waiting:
        if (novelties := _novelties(ask := waiting.popleft(), only)) <= known:
            continue
        known |= novelties
        if ask.method == "POST":
            ask.fields = ask.fields | unseen
        response, content, page = send(client, ask, typed)
        waiting += page.asks if page else []
        yield ask, response, content, page


def send(client, ask, typed):
    cookies, headers = deepcopy(client.cookies), {"HX-Request": "true"} if ask.by_htmx else {}
    with transaction.atomic():
        if ask.method == "GET":
            query = parse_qs(urlsplit(ask.url).query) | ask.fields
            response = client.get(urlsplit(ask.url).path, query, headers=headers, follow=True)
        else:
            response = client.post(ask.url, ask.fields, headers=headers, follow=True)
        if onward := response.get("HX-Redirect"):
            response = client.get(onward, follow=True)
        content = response.getvalue()
        transaction.set_rollback(True)
    client.cookies = cookies
    is_html = response.get("Content-Type", "").startswith("text/html")
    return response, content, Page(ask.url, content.decode(), typed) if is_html else None
