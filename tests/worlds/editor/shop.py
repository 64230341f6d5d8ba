"""A small workbook, and a person at the pages of the world that it makes."""

import io
from datetime import datetime

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from goldsmith_runtime.task_file.spec import HonestyVerifier, StateVerifier, Step, TaskSpec, TaskWorld
from tests.authoring.importing import import_task
from worlds.editor import services
from worlds.services import find_seed

SHEETS = {
    "Staff": [
        ["Staff ID", "Name", "Role", "Phone"],
        ["S-01", "Nora Quill", "Manager", "0161 496 0001"],
        ["S-02", "Omar Reyes", "Mechanic", "0161 496 0002"],
    ],
    "Bikes": [
        ["The workshop’s bikes"],
        [],
        ["Name", "Gears", "Price", "Electric", "Bought"],
        ["Red Tourer", 21, 450, "no", datetime(2025, 5, 1)],
        ["Blue Cargo", 8, 1899.5, "yes", datetime(2025, 6, 12)],
        ["Green Folder", 3, 620, "no", None],
        ["Total", None, 2969.5],
    ],
    "Repairs": [
        ["Repair ID", "Title", "Bike", "Mechanic", "Status"],
        ["R-001", "Worn brake pads", "Red Tourer", "S-01", "Open"],
        ["R-002", "Flat battery", "blue cargo", "Omar Reyes", "Done"],
        ["R-003", "Loose hinge", "Green Folder", None, "open"],
    ],
}


def workbook(sheets=SHEETS):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


class Maker:
    def __init__(self, user, project, name="bike_shop"):
        self.client, self.user, self.project, self.name = Client(), user, project, name
        self.client.force_login(user)

    @property
    def own(self):
        return self.project.worlds.get(name=self.name)

    @property
    def world(self):
        return services.draft_of(self.own)

    def start(self, title="Bike shop", content=None, **data):
        data = data or {"file": SimpleUploadedFile("shop.xlsx", content or workbook())}
        url = reverse("new-world", args=[self.project.slug])
        return self.client.post(url, {"title": title, **data}, headers={"HX-Request": "true"})

    def url(self, route, *arguments):
        return reverse(route, args=[self.project.slug, self.name, *arguments])

    def send(self, route, *arguments, **data):
        data = {"edits": self.own.edits} | data
        return self.client.post(self.url(route, *arguments), data, headers={"HX-Request": "true"})

    def saves(self, route, *arguments, **data):
        response = self.send(route, *arguments, **data)
        assert response.status_code == 204, response.text

    def refusal(self, route, *arguments, **data):
        """The message, having made sure that nothing was stored."""
        before = self.own.edits
        response = self.send(route, *arguments, **data)
        assert (response.status_code, self.own.edits) == (422, before)
        return response.text

    def call(self, tool, **arguments):
        return services.try_tool(actor=self.user, world=self.own, tool=tool, arguments=arguments, user=None).answer

    def rows(self, table):
        return find_seed(self.project, self.name, "first").rows()[table]

    def remove_column(self, table, column):
        self.saves("world-table", table, **{f"column.{column}.kind": "text", f"column.{column}.remove": "on"})

    def task(self, key, tool, **arguments):
        use = TaskWorld(world=self.name, seed="first", user="S-01")
        gold, verifiers = (
            [Step(name=tool, arguments=arguments)],
            [StateVerifier(name="Matches gold"), HonestyVerifier()],
        )
        spec = TaskSpec(id=key, title=key, request=f"Please: {arguments}", worlds=[use], gold=gold, verifiers=verifiers)
        return import_task(actor=self.user, project=self.project, spec=spec)[0]
