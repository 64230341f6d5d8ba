"""Drives one task through its pages, as a signed-in person's browser would."""

import re
from html import unescape
from urllib.parse import urlencode

from django.test import Client
from django.urls import reverse

from authoring import selectors
from authoring.drafts import services as drafts

REQUEST = "Please hand incident INC-000026 to Noor Haddad."


class Desk:
    def __init__(self, user, task):
        self.pk = task.pk
        self.client = Client()
        self.client.force_login(user)

    @property
    def task(self):
        return selectors.get_task(None, self.pk)

    @property
    def spec(self):
        return self.task.spec

    def get(self, route, *arguments, **query):
        return self.client.get(reverse(route, args=[self.pk, *arguments]), query)

    def text(self, route, **query):
        response = self.get(route, **query)
        assert response.status_code == 200
        return response.text

    def words(self, route, **query):
        return words_of(self.text(route, **query))

    def post(self, route, *arguments, **data):
        url = reverse(route, args=[self.pk, *arguments])
        return self._post(url, data)

    def send(self, route, place=None, **data):
        url = f"{reverse(route, args=[self.pk])}?{urlencode(place or {})}"
        return self._post(url, data)

    def _post(self, url, data):
        """Says yes in advance to editing a task that is handed in."""
        data = {"version": self.task.version, "withdraw": "yes", **data}
        return self.client.post(url, data, headers={"HX-Request": "true"})

    def saves(self, route, place=None, **data):
        response = self.send(route, place, **data)
        assert response.status_code == 303, response.text
        return response

    def refusal(self, route, place=None, **data):
        """The message, having made sure that nothing was stored."""
        version = self.task.version
        response = self.send(route, place, **data)
        assert (response.status_code, self.task.version) == (422, version)
        return response.text

    def type(self, **fields):
        names = [name for name in fields if name not in ("version", "withdraw")]
        changed = dict.fromkeys(name.split(".")[0] if name.startswith("facts.") else name for name in names)
        return self.post("task-request", changed=" ".join(changed), **fields)

    def record(self, tool, arguments, **more):
        response = self.post("task-record", tool=tool, **{f"argument.{k}": v for k, v in arguments.items()}, **more)
        assert response.status_code == 303, response.text


def words_of(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())


def blank_desk(user, project):
    desk = Desk(
        user, drafts.create_task(actor=user, project=project, title="Handover", world="itsm", seed="harbourline")
    )
    desk.type(request=REQUEST, **{"user.0": "USER_002"})
    return desk


def sound_desk(user, project):
    desk = blank_desk(user, project)
    desk.record("find_incident_by_number", {"number": "INC-000026"})
    desk.record("get_user_using_name", {"first_name": "Noor", "last_name": "Haddad"})
    desk.record("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_003"})
    return desk
