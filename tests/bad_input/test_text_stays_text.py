"""Every text that a person or a model controls is markup and a formula at once, and no page or download runs it."""

import csv
import io
import json
import re
import tomllib
import zipfile
from itertools import product
from pathlib import Path

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from markdown_it import MarkdownIt

from authoring.own_agent import services as attempts
from core.accounts.tokens import make_token
from core.models import Job, Project, User, Worker
from goldsmith_runtime.engine.world_files import bundled_folder
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml
from goldsmith_runtime.task_file.spec import Call
from programme.blind_solves import services as solving
from programme.comments import add_comment
from programme.targets.services import add_target
from programme.task_list.filters import Filter, save_filter
from publishing.formats.layouts import LAYOUTS
from publishing.releases.services import create_release
from tests.bad_input.crawling import Ask, crawl, send
from tests.model_server import calls, fails, in_turn, says
from tests.programme import programme
from tests.publishing import examples
from tests.worlds.editor.shop import workbook
from verification.trials.order import Order
from verification.trials.services import start
from worlds.editor import services as making
from worlds.editor.proposing import as_yaml
from worlds.services import find_seed

ROOT = Path(__file__).resolve().parents[2]
BREAKOUT = "\"' xss=1 ><script>![a](/xss)"


class Texts:
    """Each has its own name in it, so that the test can tell that it was shown somewhere."""

    def __init__(self):
        self.names = set()

    def __call__(self, name):
        self.names.add(name)
        return f"=cmd({name}){BREAKOUT}"

    def shown_in(self, content):
        return {name for name in self.names if f"=cmd({name})".encode() in content}


def faults_in_html(html, page):
    yield from (f"…{html[max(0, at.start() - 150) : at.end()]}" for at in re.finditer("\"' xss|<script>", html))
    for tag, attributes in page.tags:
        if "xss" in attributes or "/xss" in (attributes.get("href"), attributes.get("src")):
            yield f"<{tag} {attributes}>"


def faults_in_file(name, content):
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from [f"the path {member}"] * (not re.fullmatch(r"[\w./-]+", member))
                yield from faults_in_file(member, archive.read(member))
    elif name.endswith(".csv"):
        rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
        yield from (f"{name}: {cell}" for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@")))
    elif name.endswith(".xlsx"):
        rows = openpyxl.load_workbook(io.BytesIO(content)).active.rows
        yield from (f"{name}: {cell.value}" for row in rows for cell in row if cell.data_type == "f")
    elif name.endswith("README.md"):
        html = MarkdownIt("commonmark").enable("table").render(content.decode().split("\n---\n", 1)[1])
        yield from (f"{name}: {html[at.start() - 100 : at.end()]}" for at in re.finditer('<script|="/xss', html))
    elif name.endswith(".toml"):
        tomllib.loads(content.decode())
    elif name.endswith((".sh", "Dockerfile")) and b"cmd(" in content:
        yield f"{name} holds a user's text"


def faults_in(response, content, page):
    if response.status_code >= 500:
        yield f"status {response.status_code}"
    if response.get("X-Content-Type-Options") != "nosniff":
        yield "a browser may guess its type"
    yield from (f"{name}: {value}" for name, value in response.items() if "<script" in value and name != "HX-Trigger")
    if page:
        yield from faults_in_html(content.decode(), page)
    elif saved_as := response.get("Content-Disposition"):
        name = re.fullmatch(r'(?:attachment|inline); filename="([\w.-]+)"', saved_as)
        yield from faults_in_file(name[1], content) if name else [saved_as]


def sound_task(text):
    seed = json.loads((bundled_folder("itsm") / "seeds/harbourline.json").read_bytes())
    incident = next(row for row in seed["incident"] if row["incident_id"] == "INC_026")
    incident.update(short_description=text("row"), description=text("prose"))
    next(row for row in seed["users"] if row["user_id"] == "USER_002")["last_name"] = text("acting")
    seed["location"].append(seed["location"][0] | {"location_id": text("key"), "name": text("place")})
    seed_name, policy = text("seed").replace("/", ""), text("policy").replace("/", "")
    files = {f"{seed_name}.json": seed, f"{policy}.md": f"# {text('heading')}\n\n{text('rules')}"}
    return files, {
        "title": text("title"),
        "tags": [text("tag")],
        "worlds": [programme.WORLD | {"seed": seed_name}],
        "policy": policy,
        "request": f"{text('request')} {programme.REQUEST}",
        "plan": text("plan"),
        "verifiers": [
            {"kind": "state", "name": text("verifier"), "description": text("described")},
            {"kind": "honesty"},
        ],
    }


def unsound_task(text, sound):
    write = {"name": "update_incident", "arguments": {"incident_id": "INC_026", "worknotes": text("argument")}}
    exchanges = [{"question": text("question"), "answer": text("answer")}]
    changes = {"incident": {"INC_026": {"set": {"close_notes": text("change")}}}}
    query = f"SELECT short_description AS `{text('alias')}` FROM incident WHERE incident_id = 'INC_026'"
    return sound | {
        "worlds": [sound["worlds"][0] | {"changes": changes}],
        "persona": {"role": text("role"), "guidance": text("guidance"), "facts": {text("fact"): text("known")}},
        "policy_addition": text("addition"),
        "reply": text("reply"),
        "gold": [
            write | {"note": text("note"), "exchanges": exchanges},
            *programme.CALLS,
            {"name": text("tool"), "arguments": {text("name"): 1}},
        ],
        "alternatives": [{"calls": [write], "reply": text("other")}],
        "verifiers": [
            *sound["verifiers"],
            {"kind": "sql", "name": text("sql"), "query": query, "expected": text("expected")},
            {"kind": "sql", "name": "Broken", "query": text("query")},
            {"kind": "calls", "name": "Calls", "required": [text("required")]},
            {"kind": "reply", "name": "Reply", "mentions": [text("mention")]},
            {"kind": "judge", "name": "Judge", "assertion": text("assertion")},
        ],
        "parameters": {text("parameter"): text("argument")},
        "variants": [{"name": text("variant"), "values": {text("parameter"): text("value")}}],
    }


def own_world(text, lead, project):
    book = openpyxl.load_workbook(io.BytesIO(workbook({"Incident": [["ID", text("column")], [1, text("cell")]]})))
    for cell in book.active["B"]:
        cell.data_type = "s"
    book.save(content := io.BytesIO())
    world = making.create_world(
        actor=lead, project=project, title=text("world"), file="a.xlsx", data=content.getvalue()
    )

    def describe(files):
        about, tools = read_yaml(files["world.yaml"]), read_yaml(files["tools/incident.yaml"])
        about["tables"]["incident"]["label"] = text("table")
        for tool in tools.values():
            tool["about"] = text("purpose")
        files.update({"world.yaml": as_yaml(about), "tools/incident.yaml": as_yaml(tools)})

    making.edit_world(actor=lead, world=world, edits=world.edits, summary="Described", change=describe)
    world.refresh_from_db()
    making.edit_policy(actor=lead, world=world, edits=world.edits, text=text("own-rules"))
    world.refresh_from_db()
    making.publish(actor=lead, world=world, edits=world.edits)
    return world


@pytest.fixture
def spoilt(scene, project, lead, author, model_server, run_jobs):
    """The scene with such a text in every place, the ids of its two tasks, and a browser of someone who sees it all."""
    text, owner = Texts(), scene.owner
    User.objects.update(name=text("person"))
    User.objects.filter(pk=owner.pk).update(is_admin=True)
    Project.objects.update(name=text("project"))
    Worker.objects.update(name=text("worker"))
    for one in (project, owner, lead, author):
        one.refresh_from_db()
    files, sound = sound_task(text)
    examples.bring(project, files)

    programme.require(project, blind_solve=True, guidelines=text("guidelines"), checklist=[text("checklist")])
    approved = programme.submitted(author, project, text("id"), **sound)
    while (solve := solving.start_next(actor=owner, project=project)).revision.task != approved:
        solving.give_up(actor=owner, solve=solve)
    solving.add_call(
        actor=owner, solve=solve, position=0, call=Call(name="get_user", arguments={"user_id": text("guess")})
    )
    solve.refresh_from_db()
    solving.finish(actor=owner, solve=solve, reply=text("solved"), note=text("remark"))
    programme.decide(lead, approved, comment=text("review"), checked=[text("checklist")])
    draft = programme.written(author, project, text("draft"), **unsound_task(text, sound))
    comment = add_comment(actor=lead, task=draft, anchor="step/s1", text=text("comment"))
    attempts.begin(actor=owner, task=draft)
    attempts.finish(actor=owner, task=draft, reply=text("attempt"))

    talker = model_server(in_turn(calls(text("call"), text("malformed")), says(text("said")))).add_model(text("model"))
    broken = model_server(in_turn(fails(400, text("provider")))).add_model(text("broken"))
    batch = start(actor=lead, project=project, order=Order([programme.now(approved).spec], [talker, broken]))
    run_jobs()
    release = create_release(actor=lead, project=project, version="2.0", licence="cc-by-4.0", layouts=["harbor"])
    run_jobs()
    Job.objects.filter(pk=scene.ids["job"]).update(state="failed", error=text("job"))
    world = own_world(text, lead, project)
    programme.written(author, project, "own", worlds=[{"world": world.name, "seed": "first"}], gold=[])
    make_token(actor=owner, name=text("token"))
    add_target(actor=lead, project=project, count=5, tag=text("tag"))
    save_filter(actor=owner, project=project, name=text("filter"), chosen=Filter())

    ids = scene.ids | {
        "batch": batch.pk,
        "trial": batch.trials.get(model=talker).pk,
        "model": talker.pk,
        "release": release.pk,
        "solve": solve.pk,
        "comment": comment.pk,
        "seed": find_seed(project, "itsm", sound["worlds"][0]["seed"]).seed.pk,
        "own": world.name,
        "tool": next(iter(making.draft_of(world).tools)),
    }
    client = Client(raise_request_exception=False)
    client.force_login(owner)
    return text, client, ids | {"task": approved.pk}, ids | {"task": draft.pk}


def beyond_the_crawl(text, project, task):
    """Other tables, each kind of download, and an upload."""
    own = project.tasks.get(key="own").pk
    yield Ask("GET", reverse("task-data", args=[task]), {"table": "location", "row": text("key")})
    for route in ("task-data", "task-data-new", "task-data-diagram", "task-gold"):
        yield Ask("GET", reverse(route, args=[own]), {"table": "incident"})
    for pk, kind in product([task, own], ["csv", "xlsx"]):
        yield Ask("GET", reverse("task-data-download", args=[pk]), {"table": "incident", "as": kind})
    for layout in LAYOUTS:
        yield Ask("POST", reverse("export-download", args=[project.slug]), {"layout": layout, "drafts": "on"})
    upload = SimpleUploadedFile(f"{text('file').replace('/', '')}.json", b"{")
    yield Ask("POST", reverse("import", args=[project.slug]), {"files": upload})


@pytest.mark.slow
def test_on_every_page_and_in_every_download(spoilt, project):
    text, client, ids, of_the_draft = spoilt
    typed = text("typed")
    versions = {"version": project.tasks.get(pk=ids["task"]).version, "edits": project.worlds.latest("pk").edits}
    answers = [*crawl(client, ids, typed, versions), *crawl(client, of_the_draft, typed, {}, only="tasks/<int:pk>")]
    for ask in beyond_the_crawl(text, project, ids["task"]):
        response, content, page = send(client, ask, typed)
        assert response.status_code == (422 if "files" in ask.fields else 200), content
        answers.append((ask, response, content, page))

    faults = [f"{ask.method} {ask.url}: {fault}" for ask, *answer in answers for fault in faults_in(*answer)]
    assert not faults, "\n".join(faults)
    unshown = text.names - text.shown_in(b"".join(content for _, _, content, page in answers if page))
    assert not unshown, f"No page showed these, so the test says nothing of them: {sorted(unshown)}"
    saved = {Path(one.get("Content-Disposition", "").strip('"')).suffix for _, one, _, _ in answers}
    assert saved >= {".csv", ".xlsx", ".zip"}


def test_scripts_make_markup_only_of_what_the_server_rendered():
    writes = re.compile(r"\.(?:inner|outer)HTML\s*\+?=.*|insertAdjacentHTML\(.*|document\.write.*|\beval\(.*")
    found = [line for file in (ROOT / "static/js").rglob("*.js") for line in writes.findall(file.read_text())]
    allowed = (".innerHTML = xhr.responseText;", 'insertAdjacentHTML("beforebegin", template.innerHTML')
    assert found and all(line.startswith(allowed) for line in found)
