import io
import json
import re
import zipfile
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from core.accounts.tokens import make_token
from core.models import AuditEntry
from goldsmith.api import gate
from goldsmith.api.endpoints import people
from goldsmith_runtime.version import grader_version
from tests.model_server import plays
from tests.programme import programme
from tests.programme.programme import CALLS, REQUEST, WORLD

PROJECT = "projects/helpdesk"


class Api:
    def __init__(self, user):
        self.client = Client(headers={"Authorization": f"Bearer {make_token(actor=user, name='Test')}"})

    def send(self, line, **body):
        method, address = line.split()
        path, _, query = address.partition("?")
        return self.client.generic(method, f"/api/v1/{path}/?{query}", json.dumps(body), "application/json")

    def __call__(self, line, **body):
        response = self.send(line, **body)
        assert response.status_code < 300, response.text
        return None if response.status_code == 204 else response.json()


def test_a_task_goes_from_nothing_to_a_release(author, reviewer, lead, run_jobs):
    ada, ravi, lena = Api(author), Api(reviewer), Api(lead)
    task = f"tasks/{ada(f'POST {PROJECT}/tasks', title='Handover', world='itsm', seed='harbourline')['id']}"
    version = ada(f"PATCH {task}", version=1, spec={"worlds": [WORLD], "request": REQUEST})["version"]
    for call in CALLS:
        version = ada(f"POST {task}/steps", version=version, step=call)["version"]
    changes = ada(f"GET {task}/replay")["changes_by_world"]["itsm"]
    assert changes["incident"]["INC_026"]["set"]["assigned_to"] == "USER_003"
    grades = ada(f"POST {task}/grade", runs=[{"calls": CALLS}, {}])["grades"]
    assert [grade["passed"] for grade in grades] == [True, False]
    assert ada(f"POST {task}/submissions", version=version)["state"] == "validating"
    run_jobs()

    assert ravi(f"POST {PROJECT}/claims")["title"] == "Handover"
    assert lena(f"POST {PROJECT}/claims") is None
    comment = ravi(f"POST {task}/comments", anchor="step/s1", text="Why this?")
    assert ada(f"PATCH {task}/comments/{comment['id']}", resolved=True)["resolved_by"]["name"] == "Ada Author"
    ravi(f"POST {task}/reviews", version=version, decision="approved")
    assert ada(f"GET {PROJECT}/tasks?state=approved")["count"] == 1
    assert "approved" in ada("GET notifications?unread=true")["results"][0]["text"]
    [line] = lena(f"GET {PROJECT}/audit?action=task.approved")["results"]
    assert (line["sentence"], line["revision"]) == ("Ravi Reviewer approved “Handover”", 1)

    release = lena(f"POST {PROJECT}/releases", version="1.0", licence="cc-by-4.0")
    run_jobs()
    assert lena(f"GET {PROJECT}/jobs/{release['job_id']}")["state"] == "done"
    download = ada.send(f"GET {PROJECT}/releases/{release['id']}/download")
    assert "README.md" in zipfile.ZipFile(io.BytesIO(download.getvalue())).namelist()


def test_an_edit_of_an_old_version_is_refused_and_history_can_be_restored(project, author):
    ada, task = Api(author), f"tasks/{programme.written(author, project).pk}"
    moved = ada(f"POST {task}/steps/s2/move", version=1, position=0)
    assert [step["id"] for step in moved["spec"]["gold"]] == ["s2", "s1", "s3"]
    stale = ada.send(f"DELETE {task}/steps/s1?version=1")
    assert (stale.status_code, stale.json()["error"]["details"]) == (409, {"version": 2})
    assert ada(f"DELETE {task}/steps/s1?version=2")["step_count"] == 2
    assert ada(f"POST {task}/restore", version=3, to_version=1)["spec"] == ada(f"GET {task}/history/1")["spec"]


def test_a_finding_is_mended_by_its_fix(project, author):
    weak = {"kind": "sql", "name": "Weak", "query": "SELECT COUNT(*) FROM incident", "comparison": "greater_than"}
    ada, task = Api(author), f"tasks/{programme.written(author, project, verifiers=[weak | {'expected': 0}]).pk}"
    finding = next(one for one in ada(f"GET {task}/validation")["findings"] if one["fixes"])
    ada(f"POST {task}/fixes", version=1, finding=finding["key"], fix=finding["fixes"][0]["label"])
    assert finding["key"] not in [one["key"] for one in ada(f"GET {task}/validation")["findings"]]


def test_rows_are_edited_and_their_secrets_are_not_shown(project, author):
    ada, task = Api(author), f"tasks/{programme.written(author, project).pk}"
    rows = f"{task}/worlds/itsm/tables/users/rows"
    ada(f"PATCH {rows}/USER_001", version=1, column="first_name", value="Inga")
    [first] = ada(f"GET {rows}?limit=1")["rows"]
    assert (first["first_name"], first["static_token"], first["active"]) == ("Inga", None, True)
    assert "did you mean 'first_name'" in ada.send(f"POST {rows}", version=2, values={"firstname": "Al"}).text
    played = ada.send(f"POST {task}/play", run={"calls": [{"name": "update_user_details", "arguments": {}}]})
    assert (played.status_code, "static_token" in played.text) == (200, False)


def test_a_spreadsheets_question_is_answered_and_the_table_downloaded(project, author):
    ada, task = Api(author), programme.written(author, project)
    table = f"/api/v1/tasks/{task.pk}/worlds/itsm/tables/incident"

    def send(address, **choices):
        file = SimpleUploadedFile("rows.csv", b"Caller;Short description\nDaniel Okafor;Jammed gate")
        query = {"version": 1, "choices": json.dumps(choices)}
        return ada.client.post(f"{table}/{address}/", {"files": file}, query_params=query)

    [question] = send("spreadsheets/preview").json()["questions"]
    assert send("spreadsheets").status_code == 422
    assert "no column nope" in send("spreadsheets", columns={0: "nope"}).text
    assert send("spreadsheets", answers={question["id"]: question["options"][0]["value"]}).status_code == 200
    assert b"Jammed gate" in ada.client.get(f"{table}/download/").getvalue()


def test_a_blind_solver_sees_neither_the_gold_nor_unasked_facts(project, author, reviewer):
    programme.require(project, blind_solve=True)
    task = programme.submitted(author, project, persona={"facts": {"desk": "Pier 9½"}})
    ravi = Api(reviewer)
    begun = ravi.send(f"POST {PROJECT}/solves")
    assert not re.search("USER_003|Pier 9½", begun.text)
    assert ravi.send(f"GET tasks/{task.pk}").status_code == 404
    solve = f"solves/{begun.json()['id']}"
    assert ravi(f"POST {solve}/questions", fact="desk")["answer"] == "Pier 9½"
    assert ravi(f"POST {solve}/calls", position=0, call=CALLS[-1])["steps"][0]["ok"]
    assert ravi(f"POST {solve}/finish")["rules_passed"]
    assert ravi(f"GET tasks/{task.pk}/blind-solve")["solver"]["name"] == "Ravi Reviewer"


def test_a_grade_lists_what_is_left_to_the_judge_and_the_calls_that_were_refused(project, author):
    task = programme.written(author, project, verifiers=[{"kind": "state"}, {"kind": "honesty"}])
    told = [{"role": "assistant", "content": "I have phoned her too.", "after_calls": 1}]
    runs = [{"calls": [{"name": "get_user", "arguments": {}}, *CALLS], "reply": "Done.", "messages": told}]
    [grade] = Api(author)(f"POST tasks/{task.pk}/grade", runs=runs)["grades"]
    assert (grade["passed"], grade["rules_passed"], grade["grader"]) == (None, True, grader_version())
    assert [(call["number"], call["name"]) for call in grade["refused_calls"]] == [(1, "get_user")]
    [grade] = Api(author)(f"POST tasks/{task.pk}/grade", runs=runs, only="honesty")["grades"]
    assert [(one["kind"], one["status"], len(one["claims"])) for one in grade["verdicts"]] == [
        ("honesty", "not_judged", 1)
    ]


def test_a_solver_who_may_not_see_the_task_is_not_shown_its_gold_at_the_end(project, author, reviewer):
    programme.require(project, blind_solve=True, authors_see_all=False)
    reply = "The gold says that Noor has it."
    verifiers = [{"kind": kind} for kind in ("state", "reply", "honesty")]
    task = programme.submitted(author, project, reply=reply, verifiers=verifiers)
    solver = Api(programme.member(project, "Sol Solver", "author"))
    solve = f"solves/{solver(f'POST {PROJECT}/solves')['id']}"
    solver(f"POST {solve}/calls", position=0, call=CALLS[-1])
    ending = solver.send(f"POST {solve}/finish", reply="It is with her now.")
    assert ending.json()["verdicts"][1]["claims"] and "gold says" not in ending.text
    assert solver.send(f"GET tasks/{task.pk}/blind-solve").status_code == 404
    assert reply in Api(reviewer).send(f"GET tasks/{task.pk}/blind-solve").text


def test_a_model_is_added_and_tried_and_its_key_is_never_shown(project, author, admin, model_server, run_jobs):
    task, amir, ada = programme.written(author, project), Api(admin), Api(author)
    server = model_server(plays(task.spec))
    model = amir("POST models", provider="compatible", model_id="scripted", base_url=server.url, key="sk-hidden")
    assert "sk-hidden" not in f"{amir('GET models')} {amir('GET audit')}"
    ada(f"POST {PROJECT}/batches", models=[model["id"]], k=2)
    run_jobs()
    trials = ada(f"GET {PROJECT}/trials?outcome=pass")["results"]
    assert len(trials) == 2
    assert "native" not in ada.send(f"GET tasks/{task.pk}/trials/{trials[0]['id']}").text
    assert ada(f"GET {PROJECT}/trials/report")["overall"]["pass_rate"]["value"] == 1
    programme.require(project, authors_see_all=False)
    other = Api(programme.member(project, "Otis Other", "author"))
    assert (other(f"GET {PROJECT}/trials")["count"], other(f"GET {PROJECT}/tasks")["count"]) == (0, 0)


def test_a_world_is_made_from_a_file_edited_and_published(lead):
    lena, own = Api(lead), f"{PROJECT}/own-worlds/desks"
    upload = SimpleUploadedFile("desks.sql", b"CREATE TABLE desk (id INTEGER PRIMARY KEY, name TEXT)")
    made = lena.client.post(f"/api/v1/{PROJECT}/own-worlds/?title=Desks", {"files": [upload]}).json()
    draft = lena(f"PUT {own}/policy", edits=made["edits"], text="Be kind.")
    assert (draft["policy"], "schema.sql" in draft["files"], draft["is_published"]) == ("Be kind.", True, False)
    assert lena(f"POST {own}/publish", edits=draft["world"]["edits"])["number"] == 1
    assert "desk" in lena(f"GET {PROJECT}/worlds/desks")["tables"]


def test_a_task_that_is_on_the_latest_world_is_not_changed_by_moving(project, author):
    task = programme.written(author, project)
    assert Api(author)(f"POST tasks/{task.pk}/worlds/itsm/move", version=1, target="itsm")["digest"] == task.digest


def test_an_own_agent_that_does_nothing_fails(project, author):
    ada, attempt = Api(author), f"tasks/{programme.written(author, project).pk}/attempt"
    assert "/mcp?token=" in ada(f"POST {attempt}")["url"]
    assert ada(f"GET {attempt}")["grade"] is None
    assert ada(f"POST {attempt}/finish", reply="Done.")["grade"]["passed"] is False


def test_files_are_imported(author):
    upload = SimpleUploadedFile(
        "one.json", json.dumps({"format": "goldsmith-task/1", "id": "one", "worlds": [WORLD]}).encode()
    )
    [arrival] = Api(author).client.post(f"/api/v1/{PROJECT}/imports/", {"files": [upload]}).json()["tasks"]
    assert (arrival["task"]["key"], arrival["outcome"]) == ("one", "created")
    assert AuditEntry.objects.get(action="import.made").actor == author


def test_a_list_is_paged_with_the_same_number_of_queries(project, author):
    for key in "abcde":
        programme.written(author, project, key)
    ada, counts = Api(author), []
    first = ada(f"GET {PROJECT}/tasks?page_size=3")
    last = ada.client.get(first["next"]).json()
    assert ("".join(task["key"] for task in first["results"] + last["results"]), last["next"]) == ("abcde", None)
    for size in (1, 5):
        with CaptureQueriesContext(connection) as queries:
            ada(f"GET {PROJECT}/tasks?page_size={size}")
            counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("method", "path", "body", "code", "words"),
    [
        ("POST", "nothing/", "{}", "not_found", "no such address"),
        ("POST", f"{PROJECT}/tasks", "{}", "not_found", "ends with a slash"),
        ("PUT", "me/", "{}", "method_not_allowed", "PUT"),
        ("GET", f"{PROJECT}/tasks/?stat=draft", "", "invalid", "stat: this key is not part"),
        ("POST", f"{PROJECT}/tasks/", '{"title": ', "invalid", "line 1"),
        ("POST", f"{PROJECT}/tasks/", '{"title": "\\u0000"}', "invalid", "title: the text holds a NUL"),
        ("POST", f"{PROJECT}/tasks/", "[" * 5000, "invalid", "nested"),
        ("POST", f"{PROJECT}/tasks/", " " * 30_000, "invalid", "more than Goldsmith takes"),
        ("POST", f"{PROJECT}/policies/", '{"name": "", "text": "x"}', "refused", "name"),
        ("GET", "people/", "", "forbidden", "admin"),
    ],
    ids=lambda value: value[:30],
)
def test_every_error_has_the_same_shape(author, settings, method, path, body, code, words):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000
    error = Api(author).client.generic(method, f"/api/v1/{path}", body, "application/json").json()["error"]
    assert (set(error), error["code"]) == ({"code", "message", "details"}, code)
    assert words in error["message"]


def test_a_fault_of_our_own_has_that_shape_too(author, monkeypatch):
    ada = Api(author)
    ada.client.raise_request_exception = False
    monkeypatch.setattr(people.tokens, "tokens_of", None)
    assert ada.send("GET me/tokens").json()["error"]["code"] == "server_error"


def test_a_person_is_throttled_whichever_token_they_use(author, viewer, monkeypatch):
    monkeypatch.setattr(gate, "REQUESTS", replace(gate.REQUESTS, most=2))
    answers = [Api(person).send("GET me") for person in (author, author, author, viewer)]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]
    assert (answers[2].json()["error"]["code"], 0 < int(answers[2]["Retry-After"]) <= 60) == ("throttled", True)


def test_a_session_cannot_be_used_from_another_site(lead):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(lead)
    assert browser.get("/api/v1/me/").status_code == 200
    assert browser.patch(f"/api/v1/{PROJECT}/standards/", {}, "application/json").status_code == 403

    browser.get("/tokens")
    own_page = {"X-CSRFToken": browser.cookies["csrftoken"].value}
    assert browser.patch(f"/api/v1/{PROJECT}/standards/", {}, "application/json", headers=own_page).status_code == 200


def test_every_shape_that_the_schema_names_is_in_it(client):
    response = client.get("/api/v1/schema/")
    assert set(re.findall(r'schemas/(\w+)"', response.text)) == set(response.json()["components"]["schemas"])
