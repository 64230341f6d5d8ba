"""Setting the people to work, and reporting how long they waited."""

import math
import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from django.test import Client

from authoring.drafts import services as drafts
from authoring.held_out.services import hold_all
from authoring.models import State, Task
from benchmarks.filling import add_people, fill
from benchmarks.people.browser import PAUSE, Browser, Timing, Trial
from benchmarks.people.habits import Author, Lead, Person, Reviewer, is_plain
from benchmarks.processes import seconds_used
from core.models import Membership, Project, Role
from goldsmith_runtime.engine.world_files import bundled_names
from goldsmith_runtime.task_file.spec import Demands, Step
from programme.targets.services import add_target
from tests.site import Site

MARK = 0.250
STILL_RECORDING = 0.5  # of the authors. The others are polishing a whole task, which takes longer to validate.
SLUG = "large"


def filled_project(people: int, tasks: int) -> Project:
    project, is_new = Project.objects.get_or_create(slug=SLUG, name="Large")
    if is_new:
        print(f"Filling a project with {tasks:,} tasks.", flush=True)
        leads = add_people(project, Role.LEAD, math.ceil(people / 40))
        reviewers = add_people(project, Role.REVIEWER, math.ceil((people - len(leads)) * 6 / 26))
        authors = add_people(project, Role.AUTHOR, people - len(leads) - len(reviewers))
        for position, world in enumerate(worlds := bundled_names()):
            team = authors[position :: len(worlds)]
            add_target(actor=None, project=project, count=tasks // len(worlds), world=world, people=team)
        fill(project, tasks, authors, reviewers)
        hold_all(None, project, project.tasks.filter(key__endswith="0"))  # one in ten
    return project


def measure(site: Site, project: Project, count: int, warm_up: int, seconds: int) -> bool:
    members = list(project.memberships.select_related("user", "project").order_by("pk"))
    members = random.Random(0).sample(members, min(count, len(members)))
    print(f"{len(members)} people, {project.tasks.count():,} tasks, {os.cpu_count()} cores, {seconds} s.", flush=True)
    with ThreadPoolExecutor(4 * len(members)) as background, ThreadPoolExecutor(len(members)) as desks:
        trial = Trial(site.port, math.inf, background)
        people = [_signed_in(member, trial) for member in members]
        begins_at = time.monotonic() + warm_up
        trial.ends_at = begins_at + seconds
        for position, person in enumerate(people):
            # They arrive over the first half of the warm-up, and their turns are spread evenly over each pause.
            turns_missed = person.chance.randrange(1 + int(warm_up / 2 / PAUSE))
            person.browser.due = begins_at - warm_up + PAUSE * (turns_missed + position / len(people))
        working = [desks.submit(person.work) for person in people]
        time.sleep(max(0, begins_at - time.monotonic()))
        before = seconds_used(site.server.pid)
        time.sleep(max(0, trial.ends_at - time.monotonic()))
        used = seconds_used(site.server.pid) - before
        for one in working:
            one.result()
    measured = [timing for timing in trial.timings if timing.due >= begins_at]
    actions = [timing for timing in measured if timing.is_action]
    _print_waits("Action", actions)
    _print_waits("Asked for by the page", [timing for timing in measured if not timing.is_action])
    # Those answered while the processor time was counted, which are fewer than were due if the site fell behind.
    answered = sum(one.is_action and begins_at <= one.due + one.seconds < trial.ends_at for one in trial.timings)
    _print_use(used, answered, seconds)
    errors = [timing.error for timing in trial.timings if timing.error]
    if errors:
        print("", *errors[:10], site.log()[-3000:], sep="\n")
    is_met = not errors and _percentile(actions, 95) < MARK
    print(f"\nThe mark is no errors and a 95th percentile under {MARK * 1000:.0f} ms: {'met' if is_met else 'MISSED'}.")
    return is_met


def _signed_in(member: Membership, trial: Trial) -> Person:
    client = Client()
    client.force_login(member.user)
    browser = Browser(trial, {name: cookie.value for name, cookie in client.cookies.items()}, math.inf)
    chance = random.Random(member.user.email)
    who = (browser, member.user.pk, f"/p/{SLUG}/", chance)
    if member.role != Role.AUTHOR:
        return Lead(*who) if member.role == Role.LEAD else Reviewer(*who)
    own = list(member.project.tasks.filter(author=member.user, state=State.DRAFT).order_by("pk"))
    addressed = [(task.get_absolute_url(), task.spec) for task in own]
    is_recording = own and chance.random() < STILL_RECORDING
    return Author(*who, addressed, _cut_short(own[-1], chance) if is_recording else [])


def _cut_short(task: Task, chance: random.Random) -> list[Step]:
    """Takes a draft back to when only part of its gold was recorded, and gives the rest."""
    gold = task.spec.gold
    kept = max([chance.randint(1, len(gold)), *(n for n, step in enumerate(gold, 1) if not is_plain(step))])
    with drafts.Draft(task.author, task, task.version).editing("Went back") as spec:
        if kept < len(gold):
            spec.gold, spec.demands = gold[:kept], Demands()
    return gold[kept:]


def _percentile(timings: list[Timing], share: int) -> float:
    return sorted(timing.seconds for timing in timings)[math.ceil(len(timings) * share / 100) - 1] if timings else 0


def _print_waits(title: str, timings: list[Timing]) -> None:
    print(f"\n| {title} | Count | Errors | Median | 95th percentile |\n| --- | --- | --- | --- | --- |")
    kinds = [kind for kind, _ in Counter(timing.kind for timing in timings).most_common()]
    for kind, some in [*((kind, [one for one in timings if one.kind == kind]) for kind in kinds), ("All", timings)]:
        waits = " | ".join(f"{_percentile(some, share) * 1000:.0f} ms" for share in (50, 95))
        print(f"| {kind} | {len(some):,} | {sum(bool(one.error) for one in some)} | {waits} |")


def _print_use(used: Counter[str], actions: int, seconds: int) -> None:
    print("\n| Processor time | Seconds | For each action | Cores |\n| --- | --- | --- | --- |")
    for part, spent in [*used.most_common(), ("All", used.total())]:
        print(f"| {part} | {spent:.1f} | {spent / max(1, actions) * 1000:.1f} ms | {spent / seconds:.2f} |")
