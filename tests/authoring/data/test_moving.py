"""What a task's gold reads, writes and says is compared before it moves, and follows where it can."""

import pytest

from authoring import judging
from authoring.drafts import services as drafts
from core.models import Job
from goldsmith_runtime.task_file.spec import Run
from tests.access.test_api import Api
from tests.authoring.data.helpers import DataDesk
from tests.authoring.editing import changed
from tests.authoring.importing import import_task

FIND = ("find_incident_by_number", {"number": "INC-000026"})
RAISE = ("create_incident", {"caller_id": "USER_019", "short_description": "Jam"})


@pytest.fixture
def task(author, project):
    def make(request, gold, reply=None, world=("itsm", "harbourline", "USER_002"), **more):
        data = {
            "id": "other" if not project.tasks.filter(key="other").exists() else "another",
            "worlds": [dict(zip(("world", "seed", "user"), world, strict=True))],
            "gold": [{"name": name, "arguments": arguments} for name, arguments in gold],
            "verifiers": [{"kind": "state"}, *([{"kind": "reply"}] if reply else [])],
        }
        spec = drafts.checked(data | {"request": request, "reply": reply} | more)
        return DataDesk(author, import_task(actor=author, project=project, spec=spec)[0])

    return make


@pytest.fixture
def publish(run_jobs):
    def save(desk):
        desk.send("task-seed-check")
        run_jobs()
        job = Job.objects.latest("pk")
        desk.saves("task-seed-share", check=job.pk)
        return job.result

    return save


def passes(desk, reply):
    case = judging.case_of(desk.task.project, desk.spec)
    return judging.grade(case, [Run(calls=desk.spec.gold, reply=reply)])[0].passed


def is_ready(desk):
    return judging.validate(judging.case_of(desk.task.project, desk.spec)).ready


def name_of(desk, key):
    return "{first_name} {last_name}".format(**desk.rows("users")[key])


def test_a_question_about_an_incident_that_is_reassigned(desk, task, publish):
    desk.set("incident", "INC_026", "assigned_to", "USER_007")
    publish(desk)
    old = name_of(desk, "USER_007")
    other = task("Who has INC-000026?", [FIND, ("get_user", {"user_id": "USER_007"})], f"It is with {old}.")
    desk.set("incident", "INC_026", "assigned_to", "USER_003")
    [broken] = publish(desk)["broken"]
    assert f"would be Noor Haddad, not {old}. The reply says “{old}”." in broken["breaks"][0]
    dialog = other.words("task-seed-move")
    assert "nothing breaks" not in dialog and "The reply would say “Noor Haddad” in place of" in dialog
    other.saves("task-seed-move", number=3)
    assert (passes(other, "Noor Haddad"), passes(other, f"{old} has it.")) == (True, False)


def test_a_reply_that_quotes_a_number_which_shifts(desk, task, publish):
    demands = {"reply": {"mentions": ["INC-000043"]}}
    other = task("Raise “Jam” for Maria Santos and tell me its number.", [RAISE], "It is INC-000043.", demands=demands)
    desk.add("incident", short_description="Theirs", caller_id="USER_019")
    [broken] = publish(desk)["broken"]
    assert broken["breaks"] == ["The reply would say “INC-000044” in place of “INC-000043”."]
    other.saves("task-seed-move", number=2)
    assert (passes(other, "Raised INC-000044."), passes(other, "Raised INC-000043.")) == (None, False)


def test_a_claim_on_the_reply_is_marked_where_the_reply_is(desk, task, publish):
    desk.set("incident", "INC_026", "impact", "high")
    publish(desk)
    demands = {"reply": {"claims": ["says that the impact is high", "gives no phone number"]}}
    other = task("What is the impact of INC-000026?", [FIND], "Its impact is high.", demands=demands)
    desk.set("incident", "INC_026", "impact", "medium")
    publish(desk)
    other.saves("task-seed-move", number=3)
    mark = other.spec.reply.removeprefix("Its impact is ").removesuffix(".")
    assert "high or medium" in mark
    assert other.spec.demands.reply.claims == [f"says that the impact is {mark}", "gives no phone number"]


def test_the_tasks_own_row_and_the_golds_new_one_shift_together(desk, task, publish):
    other = task("Raise “Jam” for Maria Santos, like INC-000043.", [RAISE])
    other.add("incident", short_description="Mine", caller_id="USER_019")
    reply = "INC-000044 is like INC-000043."
    changed(None, other.task, lambda spec: setattr(spec, "reply", reply))
    desk.add("incident", short_description="Theirs", caller_id="USER_019")
    publish(desk)
    other.saves("task-seed-move", number=2)
    assert other.spec.reply == "INC-000045 is like INC-000044."


@pytest.mark.parametrize("looks", [[], [FIND]])
def test_a_described_incident_that_gets_another_caller(desk, task, publish, looks):
    caller = name_of(desk, desk.rows("incident")["INC_026"]["caller_id"])
    gold = [*looks, ("update_incident", {"incident_id": "INC_026", "impact": "high"})]
    other = task(f"Make the impact of {caller}’s incident high.", gold)
    desk.set("incident", "INC_026", "caller_id", "USER_003")
    [broken] = publish(desk)["broken"]
    assert f"would be Noor Haddad, not {caller}. The request says “{caller}”." in broken["breaks"][0]
    assert "Move it anyway" in other.words("task-seed-move")


def test_a_person_whom_the_gold_names_is_renamed(desk, task, publish):
    task(
        "Give INC-000026 to Noor Haddad.", [("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_003"})]
    )
    desk.set("users", "USER_003", "last_name", "Weiss")
    [broken] = publish(desk)["broken"]
    assert "to Noor Weiss, not Noor Haddad. The request says" in broken["breaks"][0]


def test_a_count_that_changes_is_marked_and_stops_the_task(desk, task, publish):
    count = sum(row["caller_id"] == "USER_019" for row in desk.rows("incident").values())
    other = task(
        "How many has Maria Santos raised?", [("list_incidents", {"called_id": "USER_019"})], f"{count} so far."
    )
    desk.add("incident", short_description="Theirs", caller_id="USER_019")
    [broken] = publish(desk)["broken"]
    assert any("Step 1 would also find incident INC-000043 (Theirs)" in one for one in broken["breaks"])
    assert not any("would say" in one for one in broken["breaks"])
    other.saves("task-seed-move", number=2)
    assert other.spec.reply == f"⟦check: {count} or {count + 1}⟧ so far." and not is_ready(other)


def test_a_variant_that_would_differ_is_named(desk, task, publish):
    variant = {"name": "Second", "values": {"number": "INC-000038"}}
    task("What is INC-000026 about?", [FIND], parameters={"number": "INC-000026"}, variants=[variant])
    desk.set("incident", "INC_038", "short_description", "Something else")
    [broken] = publish(desk)["broken"]
    assert broken["breaks"][0].startswith("Variant “Second”: ")


def test_rows_that_the_gold_never_meets_and_its_new_ids_are_no_difference(desk, task, publish):
    gold = [FIND, RAISE, ("update_incident", {"incident_id": "INC_043", "assigned_to": "USER_003"})]
    other = task("Raise it.", [*gold, ("find_incident_by_number", {"number": "INC-000043"})])
    desk.add("incident", short_description="Theirs", caller_id="USER_018")
    desk.set("incident", "INC_001", "impact", "high")
    assert publish(desk)["broken"] == []
    assert "nothing breaks" in other.words("task-seed-move")


def test_the_api_moves_a_task_that_would_differ_only_when_told_to(desk, task, publish, author):
    other, same = task("Raise it and tell me its number.", [RAISE], "It is INC-000043."), task("Raise it.", [RAISE])
    desk.add("incident", short_description="Theirs", caller_id="USER_019")
    publish(desk)
    api, move = Api(author), "POST tasks/{}/worlds/itsm/seed/move".format
    refused = api.send(move(other.pk), version=1, number=2)
    assert (refused.status_code, other.task.version) == (422, 1) and "INC-000044" in refused.text
    assert api(move(other.pk), version=1, number=2, accept_differences=True)["version"] == 2
    assert api(move(same.pk), version=1, number=2)["version"] == 2


def test_editing_a_cell_that_the_reply_quotes_marks_it_until_it_is_changed_back(task):
    other = task("How bad is INC-000001?", [("find_incident_by_number", {"number": "INC-000001"})], "Low impact.")
    other.set("incident", "INC_001", "impact", "high")
    assert other.spec.reply == "⟦check: Low or high⟧ impact." and not is_ready(other)
    other.set("incident", "INC_001", "impact", "low")
    assert other.spec.reply == "Low impact."


def test_choosing_another_seed_or_fewer_tenants_shows_the_differences_first(desk, task):
    desk.set("incident", "INC_026", "caller_id", "USER_003")
    desk.saves("task-seed-share", name="year-end")
    other = task("What is INC-000026 about?", [FIND])
    assert "would be Noor Haddad" in other.words("task-seed", seed="year-end")
    assert "Step 1 would be refused" in other.words("task-seed", ticked=1, tenant="ORG_003")
    assert "nothing breaks" not in other.words("task-seed")


@pytest.mark.parametrize("user", [None, "USER_999"])
def test_a_gold_that_has_nobody_to_play_it_is_not_called_sound(desk, task, publish, user):
    other = task("Raise it.", [RAISE], "It is INC-000043.", world=("itsm", "harbourline", user))
    desk.add("incident", short_description="Theirs", caller_id="USER_019")
    [broken] = publish(desk)["broken"]
    assert "acting user" in broken["breaks"][0] and "nothing breaks" not in other.words("task-seed-move")


def test_a_step_that_would_be_refused_is_told_of_once(desk, task, publish):
    task("What is INC-000026 about?", [FIND])
    desk.set("incident", "INC_026", "number", "INC-000099")
    [broken] = publish(desk)["broken"]
    [refusal] = [one for one in broken["breaks"] if "refused" in one]
    assert refusal.startswith("Step 1 would be refused") and not broken["only_differs"]


def test_an_error_that_takes_the_place_of_another_is_told_of(desk, task, publish):
    def check(key):
        query = f"SELECT count(*) FROM incident WHERE incident_id = '{key}' AND short_description = 'Jam'"
        return {"kind": "sql", "name": f"About {key}", "query": query, "expected": int(key == "INC_001")}

    task("Raise “Jam” for Maria Santos.", [RAISE], verifiers=[{"kind": "state"}, check("INC_001"), check("INC_002")])
    desk.set("incident", "INC_001", "short_description", "Jam")
    desk.set("incident", "INC_002", "short_description", "Jam")
    [broken] = publish(desk)["broken"]
    assert "About INC_002" in broken["breaks"][0]
