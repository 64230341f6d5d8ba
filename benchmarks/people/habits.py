"""What authors, reviewers and leads do. Each call on the browser is one action."""

import random
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlencode

from benchmarks.filling import SPARE_COLUMN
from benchmarks.people.browser import Browser, Failed, TimeIsUp
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.world_files import bundled_names
from goldsmith_runtime.task_file.spec import Step, TaskSpec
from worlds.inputs.fields import as_text

SEARCHES = ["incident", "meeting", "invoice supplier", "leave", "case Thanks", "desk 4711", "no such words"]
SENTENCES = ["Let me know when it is done.", "It is rather urgent.", "I am away this afternoon.", "Many thanks."]
READ_SECTIONS = ["request", "gold", "verifiers", "data"]

Habit = Callable[[], None]


def is_plain(step: Step) -> bool:
    """Whether each of its arguments is typed into one field."""
    return not any(isinstance(value, list | dict) for value in step.arguments.values())


@dataclass
class Person:
    browser: Browser
    pk: int
    home: str  # the project's address
    chance: random.Random

    def habits(self) -> dict[Habit, int]:
        """Return what this person does, each habit with its weight."""
        raise NotImplementedError

    def work(self) -> None:
        habits = self.habits()
        with suppress(TimeIsUp):
            while True:
                with suppress(Failed):  # It has been counted.
                    self.chance.choices(list(habits), list(habits.values()))[0]()

    def go_home(self) -> None:
        self.browser.open("Home", f"{self.home}home/")

    def see_charts(self) -> None:
        self.browser.open("Charts", f"{self.home}charts/")

    def look_through_tasks(self) -> None:
        narrowed = [{"author": self.pk}, {"state": "approved", "p": self.chance.randint(1, 100)}]
        narrowed += [{}, {"world": self.chance.choice(bundled_names()), "state": "in_review"}]
        self._read_one(self.browser.open("Task list", f"{self.home}?{urlencode(self.chance.choice(narrowed))}"))

    def search(self) -> None:
        self._read_one(self.browser.open("Search", f"{self.home}?{urlencode({'q': self.chance.choice(SEARCHES)})}"))

    def browse_data(self, task: str, pages: int) -> None:
        tables = re.findall(r'data/\?[^"]*table=(\w+)"', self.section(task, "data"))
        for _ in range(pages):
            query = {"table": self.chance.choice(tables)} | self.chance.choice([{}, {}, {"q": "an"}])
            self.browser.swap("Page through the grid", f"{task}data/?{urlencode(query)}")

    def section(self, task: str, name: str) -> str:
        return self.browser.open(f"Open {name.capitalize()}", f"{task}{name}/")

    def read_answer(self, task: str) -> None:
        self.browser.swap("Read a step's answer", f"{task}gold/answer/?step=s1", target="answer")

    def _read_one(self, listing: str) -> None:
        if tasks := re.findall(r'href="(/tasks/\d+/)"', listing):
            self.browser.open("Open a task", task := self.chance.choice(tasks))
            self.section(task, self.chance.choice(READ_SECTIONS))


@dataclass
class Author(Person):
    drafts: list[tuple[str, TaskSpec]]  # by address. The last is the one in hand.
    to_record: list[Step]  # what its gold still lacks

    def habits(self) -> dict[Habit, int]:
        looking = {self.go_home: 16, self.look_through_tasks: 16, self.search: 8, self.see_charts: 1}
        writing = {self.set_up_data: 10, self.write_request: 12, self.record_steps: 12, self.read_verifiers: 12}
        return looking | writing | {self.submit: 5} if self.drafts else looking

    def set_up_data(self) -> None:
        task, spec = self.drafts[-1]
        use = spec.worlds[0]
        self.browse_data(task, pages=4)
        cell = f"{task}data/cell/?table={bundled_world(use.world).user_table}"
        where = {"key": use.user or "", "column": SPARE_COLUMN[use.world]}
        self.browser.swap("Open a form", f"{cell}&{urlencode(where)}", target="dialog")
        self.browser.swap("Save a cell", cell, where | {"value": f"+1{self.chance.randrange(10**10):010}"})

    def write_request(self) -> None:
        task, spec = self.drafts[-1]
        self.section(task, "request")
        for sentence in self.chance.sample(SENTENCES, 3):
            # The number keeps the text from being one that was validated a moment ago.
            typed = f"{spec.request} {sentence} Room {self.chance.randrange(10**4)}."
            self.browser.swap("Autosave", f"{task}request/", {"changed": "request", "request": typed})

    def record_steps(self) -> None:
        """Record two steps. A whole gold gets its first look-up again, so that each validation runs the whole assay."""
        task, spec = self.drafts[-1]
        self.section(task, "gold")
        for _ in range(2):
            step = self.to_record.pop(0) if self.to_record else next(filter(is_plain, spec.gold))
            self.read_answer(task)
            self.browser.swap("Open a form", f"{task}gold/form/?tool={step.name}", target="composer")
            form = {"tool": step.name} | {f"argument.{name}": as_text(value) for name, value in step.arguments.items()}
            self.browser.swap("Record a step", f"{task}gold/record/", form)

    def read_verifiers(self) -> None:
        self.section(self.drafts[-1][0], "verifiers")

    def submit(self) -> None:
        if self.to_record:
            return
        task = self.drafts[-1][0]
        self.section(task, "submit")
        self.browser.swap("Submit", f"{task}submit/", {"submit": ""})
        if len(self.drafts) > 1:
            self.drafts.pop()


class Reviewer(Person):
    def habits(self) -> dict[Habit, int]:
        return {self.go_home: 16, self.look_through_tasks: 12, self.search: 6, self.see_charts: 1, self.review: 20}

    def review(self) -> None:
        self.browser.open("Review the next task", f"{self.home}review-next/", {})
        if not self.browser.address.endswith("/review/"):
            return
        task = self.browser.address.removesuffix("review/")
        self.browse_data(task, pages=3)
        self.section(task, "gold")
        for _ in range(2):
            self.read_answer(task)
        self.section(task, "review")
        for anchor in ("step/s1", "verifier/v1"):
            comment = {"anchor": anchor, "text": "Could an agent know this from the request?"}
            self.browser.swap("Comment", f"{task}comments/", comment, target="thread")
        decision = self.chance.choices(["approved", "changes_requested", "rejected"], [70, 25, 5])[0]
        self.browser.swap("Decide, and go to the next", f"{task}review/", {"decision": decision, "comment": "Read."})


class Lead(Person):
    def habits(self) -> dict[Habit, int]:
        return {self.go_home: 3, self.look_through_tasks: 4, self.search: 2, self.see_charts: 2, self.see_targets: 1}

    def see_targets(self) -> None:
        self.browser.open("Targets", f"{self.home}targets/")
