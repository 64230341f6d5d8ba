import re

import pytest

from authoring.data.diagram import draw
from goldsmith_runtime.engine.loading import bundled_world
from tests.authoring.data.helpers import DataDesk, data_desk

ASSIGN = [("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_003"})]
TABS = ["task-data", "task-data-changes", "task-data-diagram", "task-data-console"]
FORMS = ["task-data-cell", "task-data-new", "task-data-delete", "task-data-filler", "task-data-upload"]
FORMS += ["task-seed", "task-seed-share", "task-seed-move"]
ACTIONS = ["task-data-revert", "task-seed-check"]


def columns(html):
    return re.findall(r'<th scope="col" data-column="(\w+)"', html)


def test_references_are_named_and_linked_and_choices_are_labelled(desk):
    html = desk.text("task-data", table="incident")
    assert re.search(r'table=users&amp;row=USER_029"[^>]*>Ruth Abernethy</a>', html)
    assert ">In progress<" in html


def test_useful_columns_come_first_and_empty_ones_are_tucked_away(desk):
    shown = columns(desk.text("task-data", table="incident"))
    assert shown[:5] == ["incident_id", "number", "short_description", "status", "caller_id"]
    assert not {"created_at", "contact_type", "service_display"} & set(shown)
    every = columns(desk.text("task-data", table="incident", columns="all"))
    assert set(every) == set(bundled_world("itsm").tables["incident"].columns)


def test_every_table_opens_with_its_first_row(desk):
    for name in bundled_world("itsm").tables:
        assert 'id="row-panel"' in desk.text("task-data", table=name, row=next(iter(desk.rows(name))))


@pytest.mark.parametrize(
    ("table", "search", "found"),
    [
        ("incident", "CRANE tablets", ["INC_036", "INC_039"]),
        ("incident", "crane danielle", ["INC_039"]),  # by the caller's name
        ("users", "THÉRIAULT", ["USER_012"]),
        ("users", "%", []),
        ("users", "' OR 1=1 --", []),
    ],
)
def test_search_needs_every_word(desk, table, search, found):
    assert desk.keys(table=table, q=search) == found


def test_filters_add_up_and_read_as_words(desk):
    where = ["status:is:closed", "assigned_to:is:USER_003"]
    rows = desk.rows("incident")
    expected = [key for key, row in rows.items() if (row["status"], row["assigned_to"]) == ("closed", "USER_003")]
    assert desk.keys(table="incident", where=where) == expected != []
    assert "Assigned to is Noor Haddad" in desk.words("task-data", table="incident", where=where)


def test_a_date_filter_counts_from_the_task_clock(desk):
    answer = desk.get("task-data-filter", table="incident", column="created_at", operator="above", value="2 days ago")
    assert answer["Location"].endswith("where=created_at:above:2026-02-28%2009:00:00")


def test_references_sort_by_name_and_choices_in_their_own_order(desk):
    rows, users = desk.rows("incident"), desk.rows("users")
    callers = [users[rows[key]["caller_id"]]["first_name"] for key in desk.keys(table="incident", sort="-caller_id")]
    assert callers == sorted(callers, key=str.lower, reverse=True)
    impacts = [rows[key]["impact"] for key in desk.keys(table="incident", sort="impact")]
    assert list(dict.fromkeys(impacts)) == ["high", "medium", "low"]


def test_pages_cover_the_table_and_a_row_is_found_on_its_own(desk):
    desk.saves("task-data-filler", {"table": "users"}, count=10)
    assert desk.keys(table="users") + desk.keys(table="users", page=2) == list(desk.rows("users"))
    assert desk.keys(table="users", row="USER_055") == desk.keys(table="users", page=99)


def test_a_rows_panel_links_to_the_rows_that_refer_to_it(desk):
    assigned = [key for key, row in desk.rows("incident").items() if row["assigned_to"] == "USER_007"]
    html = desk.text("task-data", table="users", row="USER_007")
    assert "table=incident&amp;where=assigned_to:is:USER_007" in html
    assert assigned and all(f"table=incident&amp;row={key}" in html for key in assigned)


@pytest.mark.parametrize(
    "query",
    [{"table": "nope"}, {"sort": "nope"}, {"where": "status:nope:1"}, {"table": "users", "sort": "static_token"}],
)
def test_an_address_that_makes_no_sense_is_refused(desk, query):
    assert desk.get("task-data", **query).status_code == 422


def test_secrets_cannot_be_seen_searched_filtered_or_downloaded(desk):
    token = desk.rows("users")["USER_001"]["static_token"]
    assert token not in desk.text("task-data", table="users", columns="all", row="USER_001")
    assert token not in desk.text("task-data-console", sql="SELECT * FROM users")
    assert token not in desk.text("task-data-download", table="users")
    assert token not in desk.text("task-data-new", table="users", like="USER_001")
    assert desk.keys(table="users", q=token) == []
    assert desk.get("task-data", table="users", where="static_token:contains:h").status_code == 422
    assert desk.get("task-data-cell", table="users", key="USER_001", column="static_token").status_code == 422


def test_text_in_a_row_stays_text(desk):
    desk.set("users", "USER_001", "first_name", "<script>x</script>")
    for route in TABS:
        assert "<script>x" not in desk.text(route, table="users", row="USER_001")


def test_after_a_gold_step_its_writes_are_marked_and_nothing_is_editable(author, project):
    desk = data_desk(author, project, gold=ASSIGN)
    assert desk.keys(table="incident", upto=0, changed=1) == []
    assert desk.keys(table="incident", upto=1, changed=1) == ["INC_026"]
    assert "data-editor" in desk.text("task-data") and "data-editor" not in desk.text("task-data", upto=1)
    sql = "SELECT assigned_to FROM incident WHERE incident_id = 'INC_026'"
    assert "<td>USER_003</td>" in desk.text("task-data-console", upto=1, sql=sql)


def test_the_console_only_reads_and_says_where_a_query_is_wrong(desk):
    assert "may only read" in desk.text("task-data-console", sql="DELETE FROM users")
    assert 'data-offset="7"' in desk.text("task-data-console", sql="SELECT nope FROM users")
    assert "Only the first 500 rows" in desk.words("task-data-console", sql="SELECT 1 FROM users, incident")


def test_the_diagram_has_an_arrow_for_each_reference_and_no_boxes_overlap():
    world = bundled_world("itsm")
    for table in world.tables.values():
        diagram = draw(world, table)
        outgoing = [to for to in table.references.values() if to.table != table.name]
        incoming = [other for other, _ in world.referrers[table.name] if other is not table]
        assert len(diagram.arrows) == len(outgoing) + len(incoming)
        for box in diagram.others:
            below = [other.y for other in diagram.others if other.x == box.x and other.y > box.y]
            assert 0 <= box.y < box.y + box.height <= min([diagram.height, *below])


def test_a_missing_seed_or_world_is_explained(author, project):
    assert "The seed lost is not in this project" in data_desk(author, project, seed="lost").words("task-data")
    assert "no world called farm" in data_desk(author, project, id="other", world="farm").words("task-data")


def test_a_viewer_reads_everything_and_changes_nothing(desk, viewer):
    desk.set("incident", "INC_001", "impact", "high")
    theirs = DataDesk(viewer, desk.task)
    for route in TABS:
        assert not re.search("hx-post|data-editor|Add row|Delete", theirs.text(route, row="INC_001"))
    given = {"key": "INC_001", "column": "impact", "value": "low", "count": 1, "pasted": "impact\nlow", "name": "x"}
    for route in FORMS:
        assert theirs.get(route, table="incident", row="INC_001", **given).status_code == 403
    for route in [*FORMS, *ACTIONS, "task-data-preview"]:
        assert theirs.send(route, {"table": "incident", "row": "INC_001"}, **given).status_code == 403, route


def test_an_outsider_finds_nothing(desk, outsider):
    theirs = DataDesk(outsider, desk.task)
    assert {theirs.get(route).status_code for route in [*TABS, *FORMS, "task-data-download"]} == {404}
