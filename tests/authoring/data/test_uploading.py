import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.authoring.desk import words_of
from tests.worlds.spreadsheets.reader import arranged

INCIDENT = {"table": "incident"}


def preview(desk, pasted, **more):
    return desk.send("task-data-preview", INCIDENT, pasted=pasted, **more).text


def test_new_rows_are_added_and_known_ones_updated(desk):
    pasted = (
        "ID\tShort description\tCaller\tImpact\n\tMouse is dead\tNoor Haddad\tHigh\nINC_001\tLocked out\tUSER_029\tlow"
    )
    assert "Add 1 row and update 1 row" in preview(desk, pasted)
    assert desk.changes == {}
    desk.saves("task-data-upload", INCIDENT, pasted=pasted)
    assert desk.changes["incident"]["INC_001"] == {"set": {"short_description": "Locked out"}}
    assert desk.rows("incident")["INC_043"]["caller_id"] == "USER_003"


def test_a_row_is_also_known_by_its_number(desk):
    desk.saves("task-data-upload", INCIDENT, pasted="Number,Impact\nINC-000001,high")
    assert desk.changes == {"incident": {"INC_001": {"set": {"impact": "high"}}}}


def test_an_ambiguous_name_waits_for_its_answer(desk):
    pasted = "Short description,Caller\nMouse is dead,Daniel Okafor"
    [name] = set(re.findall(r'type="radio" name="([^"]+)"', preview(desk, pasted)))
    assert "wait for an answer" in desk.refusal("task-data-upload", INCIDENT, pasted=pasted)
    desk.saves("task-data-upload", INCIDENT, pasted=pasted, **{unescape(name): "USER_035"})
    assert desk.rows("incident")["INC_043"]["caller_id"] == "USER_035"


def test_an_upload_that_skips_the_preview_is_told_the_question(desk):
    content = arranged([["Short description", "Caller"], ["No sound", "Noor Haddad"]], hidden_rows=[2])
    refusal = desk.refusal("task-data-upload", INCIDENT, file=SimpleUploadedFile("calls.xlsx", content))
    assert "(question hidden-rows)" in refusal


def test_a_heading_can_be_matched_by_hand_or_left_out(desk):
    pasted = "Short description,Who,Impact\nMouse is dead,Noor Haddad,high"
    assert "Caller cannot be empty." in preview(desk, pasted)
    desk.saves("task-data-upload", INCIDENT, pasted=pasted, **{"column.1": "caller_id", "column.2": "-"})
    row = desk.rows("incident")["INC_043"]
    assert (row["caller_id"], row["impact"]) == ("USER_003", "low")


def test_one_bad_cell_is_shown_and_keeps_every_row_out(desk):
    pasted = "Short description,Caller,Impact\n" + "Fine,Noor Haddad,low\n" * 80 + "Bad,Noor Haddad,enormous"
    html = preview(desk, pasted)
    assert html.count('class="faulty"') == 1 and "1 with an error 80 new" in words_of(html)
    assert "data-submit" not in html
    desk.refusal("task-data-upload", INCIDENT, pasted=pasted)


def test_rows_of_one_file_may_refer_to_each_other_and_keep_their_ids(desk):
    lines = [",No id,USER_003,", "INC_043,Child,USER_003,INC_044", "INC_044,Parent,USER_003,"]
    desk.saves("task-data-upload", INCIDENT, pasted="\n".join(["ID,Short description,Caller,Parent incident", *lines]))
    rows = desk.rows("incident")
    assert (rows["INC_043"]["parent_incident"], rows["INC_045"]["short_description"]) == ("INC_044", "No id")


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("table", ["incident", "users", "configuration_item", "user_role"])
def test_a_download_uploaded_untouched_changes_nothing(desk, table, kind):
    file = SimpleUploadedFile("rows", desk.get("task-data-download", table=table, **{"as": kind}).content)
    html = desk.send("task-data-preview", {"table": table}, file=file).text
    assert re.findall(r'class="state[^"]*">([^<]+)', html) == [f"{len(desk.rows(table))} unchanged"]


def test_a_download_holds_the_rows_of_the_view(desk):
    lines = desk.text("task-data-download", table="incident", q="crane tablets", sort="-number").splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == ["INC_039", "INC_036"]


def test_a_file_that_is_no_table_is_explained(desk):
    assert "This is a PDF" in desk.send("task-data-preview", INCIDENT, file=SimpleUploadedFile("a", b"%PDF-1.7")).text


def test_every_required_column_that_a_paste_lacks_is_named_at_once(desk):
    assert "Short description and Caller cannot be empty." in preview(desk, "Impact,Urgency\nhigh,low")
