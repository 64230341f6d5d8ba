"""The forms of a page, to be sent as a browser with no scripts would send them."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin

from django.test import Client


@dataclass
class Form:
    client: Client
    action: str
    by_htmx: bool
    fields: dict = field(default_factory=dict)  # Each holds a list.

    def send(self, follow=False, **typed):
        """A value of None unticks a box."""
        data = {name: value for name, value in (self.fields | typed).items() if value is not None}
        return self.client.post(
            self.action, data, follow=follow, headers={"HX-Request": "true"} if self.by_htmx else {}
        )


class _Reader(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response, self.forms, self.fields, self.open = response, [], {}, None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if tag == "form":
            self.fields = {}
            if given.get("method") == "post" or "hx-post" in given:
                action = urljoin(self.response.wsgi_request.get_full_path(), given.get("hx-post", given.get("action")))
                self.forms.append(Form(self.response.client, action, "hx-post" in given, self.fields))
        elif tag in ("select", "textarea"):
            self.open = tag, name
        elif tag == "option" and self.open and (self.open[1] not in self.fields or "selected" in given):
            self.fields[self.open[1]] = [given.get("value", "")]
        elif tag == "input" and name and given.get("type") in ("checkbox", "radio"):
            if "checked" in given:
                self.fields.setdefault(name, []).append(given.get("value", "on"))
        elif tag == "input" and name:
            self.fields.setdefault(name, []).append(given.get("value", ""))

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.fields[self.open[1]] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


def forms_in(response):
    return _Reader(response).forms


def form_in(response, action=None):
    """The first that is sent to `action`, which by default is the page's own address."""
    return next(form for form in forms_in(response) if form.action == (action or response.wsgi_request.path))


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def opened(user, address, action=None):
    return form_in(signed_in(user).get(address), action)
