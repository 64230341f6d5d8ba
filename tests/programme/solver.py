"""Drives a blind solve through its pages."""

from django.urls import reverse

from authoring.models import Solve
from tests.programme.programme import Visitor


class Solver(Visitor):
    def __init__(self, user, project):
        super().__init__(user, project)
        self.first_page = self.post("solve-next").text
        self.pk = Solve.objects.get(solver=user, finished_at=None).pk

    def see(self, route="solve", **query):
        return self.client.get(reverse(route, args=[self.pk]), query)

    def do(self, route, **data):
        data = {"version": len(Solve.objects.get(pk=self.pk).run.calls), **data}
        return self.client.post(reverse(route, args=[self.pk]), data, headers={"HX-Request": "true"})

    def call(self, name, arguments, **more):
        return self.do("solve-record", tool=name, **{f"argument.{k}": v for k, v in arguments.items()}, **more)

    def follow(self, calls):
        for call in calls:
            assert self.call(**call).status_code == 303
        assert self.do("solve-finish", reply="Done.").status_code == 200
