import json

import pytest
from django.http import QueryDict

from authoring.gold import edits
from goldsmith_runtime.engine.definition import Argument
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec
from tests.authoring.desk import blank_desk, sound_desk
from tests.authoring.editing import draft_of
from tests.authoring.importing import import_task
from worlds.inputs.fields import read_field
from worlds.inputs.typed_values import read_instant
from worlds.inputs.values import show

CLOCK = "2026-03-02T09:00:00"


def raise_incident(desk, text, **more):
    desk.record("create_incident", {"caller_id": "USER_019", "short_description": text}, **more)


def test_a_step_shows_its_changes_by_name(author, project):
    change = sound_desk(author, project).text("task-gold").partition("row-change-set")[2].partition("</dl>")[0]
    assert "Assigned to" in change and "Noor Haddad" in change


def test_a_generated_id_follows_its_step_when_another_is_inserted_before(author, project):
    desk = blank_desk(author, project)
    raise_incident(desk, "Printer jam")
    desk.record("update_incident", {"incident_id": "INC_043", "impact": "high"})
    raise_incident(desk, "Scanner fault", at=0)
    assert desk.spec.gold[2].arguments["incident_id"] == "INC_044"
    assert "from step 2" in desk.text("task-gold")


def test_a_step_that_a_move_breaks_is_flagged(author, project):
    desk = blank_desk(author, project)
    raise_incident(desk, "Printer jam")
    desk.record("update_incident", {"incident_id": "INC_043", "impact": "high"})
    assert "step-broken" not in desk.text("task-gold")
    desk.post("task-step", step="s2", action="up")
    assert "step-broken" in desk.text("task-gold")


def test_a_clicked_value_remembers_its_source(author, project):
    desk = blank_desk(author, project)
    desk.record("get_user_using_name", {"first_name": "Noor", "last_name": "Haddad"})
    desk.record(
        "get_user", {"user_id": "USER_003"}, **{"source.user_id": json.dumps({"step": "s1", "path": ["user_id"]})}
    )
    desk.record("get_user_using_name", {"first_name": "Farah", "last_name": "Qureshi"}, step="s1")
    assert desk.spec.gold[1].arguments == {"user_id": "USER_010"}


def test_a_deleted_step_takes_the_demands_on_every_row_that_it_made(author, project):
    demands = {"rows": [{"table": "incident", "row": row, "optional": True} for row in ("@s1", "@s1.2", "@s10")]}
    gold = [{"id": id, "name": "create_incident"} for id in ("s1", "s10")]
    spec = TaskSpec(id="two", worlds=[{"world": "itsm"}], gold=gold, demands=demands)
    draft = draft_of(author, import_task(actor=author, project=project, spec=spec)[0])
    edits.delete_step(draft, "s1")
    assert [demand.row for demand in draft.task.spec.demands.rows] == ["@s10"]


def test_a_refusal_can_be_marked_as_expected(author, project):
    desk = blank_desk(author, project)
    desk.record("get_user", {"user_id": "USER_999"})
    assert "gold_step_failed" in desk.text("task-progress", section="gold", live="findings")
    assert "Mark this refusal as expected" in desk.text("task-gold")
    desk.post("task-step", step="s1", action="expect")
    assert "gold_step_failed" not in desk.text("task-progress", section="gold", live="findings")
    assert "Refused, as expected" in desk.text("task-gold")


def test_a_question_to_the_user_is_recorded_with_its_step(author, project):
    desk = blank_desk(author, project)
    raise_incident(desk, "Jam", **{"exchanges.0.question": "Which printer?", "exchanges.0.answer": "At gate 2"})
    assert desk.spec.gold[0].exchanges[0].answer == "At gate 2"


def test_every_tool_has_a_form(author, project):
    desk = blank_desk(author, project)
    for name, tool in bundled_world("itsm").tools.items():
        form = desk.text("task-step-form", tool=name)
        assert all(f'name="argument.{argument}' in form for argument in tool.arguments), name


def test_the_picker_tells_namesakes_apart_and_offers_no_secret(author, project):
    desk = blank_desk(author, project)
    options = desk.get("task-pick", table="users", column="user_id", q="daniel okafor").json()["options"]
    namesakes = [option["hint"] for option in options if option["text"] == "Daniel Okafor"]
    assert len(set(namesakes)) == 2
    assert desk.get("task-pick", table="users", column="static_token").status_code == 404


def test_lists_and_nested_objects_are_read_from_a_form():
    guest = Argument("guest", "Guest", "object", fields=(Argument("n", "N", "text"), Argument("age", "Age", "integer")))
    data = QueryDict("g.0.n=Ann&g.0.age=31&g.10.n=Cy&g.2.n=&g.2.age=&g.3.n=Bo")
    value = read_field(Argument("g", "Guests", "list", item=guest), "g", data, CLOCK)
    assert value == [{"n": "Ann", "age": 31}, {"n": "Bo"}, {"n": "Cy"}]


def test_a_nested_argument_is_shown_in_words():
    answer = Argument("responseStatus", "Answer", "text", choices=("needsAction",))
    guest = Argument("guest", "Guest", "object", fields=(answer,))
    shown = show(Argument("guests", "Guests", "list", item=guest), [{"responseStatus": "needsAction"}], {})
    assert shown.text == "Response status: Needs action"


@pytest.mark.parametrize("text", ["1,5,0", "nan", "1e999", "9" * 30])
def test_what_is_no_number_is_refused_by_its_label(text):
    with pytest.raises(UserError, match="Cost needs a number"):
        read_field(Argument("cost", "Cost", "number"), "cost", QueryDict(f"cost={text}"), CLOCK)


@pytest.mark.parametrize(
    ("text", "instant"),
    [
        ("now", "2026-03-02 09:00:00"),
        ("3 days ago", "2026-02-27 09:00:00"),
        ("In 2 Hours", "2026-03-02 11:00:00"),
        ("an hour ago", "2026-03-02 08:00:00"),
        ("-1w", "2026-02-23 09:00:00"),
        ("yesterday at 14:30", "2026-03-01 14:30:00"),
        ("2026-01-05T07:15", "2026-01-05 07:15:00"),
    ],
)
def test_dates_can_be_counted_from_the_clock(text, instant):
    assert read_instant(text, CLOCK) == instant


@pytest.mark.parametrize("text", ["3 days", "01/02/2026", "in 2 days ago", "today 25:00"])
def test_an_ambiguous_date_is_not_guessed(text):
    with pytest.raises(ValueError):
        read_instant(text, CLOCK)


def test_a_required_field_left_empty_is_asked_for_and_records_nothing(author, project):
    desk = blank_desk(author, project)
    answer = desk.post("task-record", tool="get_user_using_name")
    assert (answer.status_code, answer.text, desk.spec.gold) == (422, "Fill in First name and Last name first.", [])
    desk.record("get_user_using_name", {}, expect_refusal="on")
    assert desk.spec.gold[0].expect_refusal
