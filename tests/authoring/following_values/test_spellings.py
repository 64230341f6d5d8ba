"""A request or a reply spells a date, an amount or a person in one way, and the gold's calls in another."""

import pytest

from tests.authoring.data.helpers import DataDesk
from tests.authoring.following_values.tasks import call, errors_of, task
from tests.authoring.following_values.test_variants import stop_of, variant_of, varied
from tests.worlds.editor.shop import Maker

HR = {"world": "hr", "seed": "larkspur", "user": "1"}
CSM = {"world": "csm", "seed": "tidewell", "user": "4"}
ERP = {"world": "erp", "seed": "wrenfield", "user": "USR-007"}
CALENDAR = {"world": "calendar", "seed": "larkspur", "user": "USER_016"}
ANSWERED = [{"kind": "state"}, {"kind": "reply"}]
START = call("get_users_hr_profile", user_id=13)
PRICE = call("find_contracts", contract_id=1)


def booking(when, swaps, summary="Sync", calendar="primary"):
    times = {"start": {"dateTime": "2026-03-03T15:00:00"}, "end": {"dateTime": "2026-03-03T15:30:00"}}
    step = call("create_event", calendarId=calendar, summary=summary, **times)
    return varied(step, swaps=swaps, request=f"Book Sync {when}.", reply=f"It is booked {when}.", **CALENDAR)


@pytest.mark.parametrize("in_title", [False, True])
@pytest.mark.parametrize(
    ("old", "new"), [("3 March", "4 March"), ("15:00", "14:00"), ("3pm", "2pm"), ("Tuesday", "Friday")]
)
def test_a_time_that_changes_only_in_texts_stops_the_variant(project, old, new, in_title):
    spec = booking(f"for {old}", {old: new}, summary=f"Sync {old}" if in_title else "Sync")
    assert "but the gold does not follow" in stop_of(project, spec)


def test_a_day_that_only_the_reply_repeats_stops_the_variant(project):
    assert "but the gold does not follow" in stop_of(project, booking("for tomorrow", {"tomorrow": "today"}))


@pytest.mark.parametrize("said", [("2026-03-03", "2026-03-04"), ("3 March", "4 March")])
def test_a_date_follows_where_a_time_is_joined_to_it(project, said):
    spec = booking(f"for {said[0]}", dict([said, ("2026-03-03", "2026-03-04")]))
    assert variant_of(project, spec).gold[0].arguments["start"] == {"dateTime": "2026-03-04T15:00:00"}
    assert errors_of(project, spec) == []


def test_a_calendar_that_is_given_by_its_owners_address_follows(project):
    spec = booking("in the Alder Room", {"Alder Room": "Birch Room"}, calendar="alder.room@larkspur.example")
    assert variant_of(project, spec).gold[0].arguments["calendarId"] == "birch.room@larkspur.example"


@pytest.mark.parametrize(
    ("swaps", "address"),
    [({"Imani Clarke": "Joy Adams"}, "new"), ({"Imani": "Joy", "Clarke": "Adams"}, "imani.clarke")],
)
def test_a_new_person_who_keeps_a_part_of_the_old_name_stops_the_variant(project, swaps, address):
    person = {"first_name": "Imani", "last_name": "Clarke", "email": f"{address}@larkspur.example", "role": "employee"}
    said = {"request": "Add Imani Clarke.", "reply": "I added Imani Clarke."}
    spec = varied(call("add_new_user", **person), swaps=swaps, **said, **HR)
    assert "but the gold does not follow" in stop_of(project, spec)


@pytest.mark.parametrize("quoted", ["7,600.00", "30 June 2025"])
def test_a_reply_that_spells_the_old_records_value_in_its_own_way_stops_the_variant(project, quoted):
    said = {"request": "Tell me about contract 1.", "reply": f"It says {quoted}.", "verifiers": ANSWERED}
    assert "The reply still says" in stop_of(project, varied(PRICE, swaps={"1": "13"}, **said, **CSM))


@pytest.mark.parametrize(
    ("world", "step", "cell", "old", "new", "quoted"),
    [
        (HR, START, ("hr_profile", "1", "employment_start_date"), "2018-05-01", "2020-05-06", "1 May"),
        (HR, START, ("hr_profile", "1", "employment_start_date"), "2018-05-01", "2019-05-01", "May 1, 2018"),
        (HR, START, ("hr_profile", "1", "employment_start_date"), "2018-05-01", "2020-05-06", "2018-05-01"),
        (CSM, PRICE, ("contract", "1", "contract_price"), "7600", "9999", "7,600"),
        (CSM, PRICE, ("contract", "1", "contract_price"), "7600", "9999", "7,600.00"),
    ],
)
def test_an_edited_cell_is_marked_however_the_reply_spells_it(desk_for, author, world, step, cell, old, new, quoted):
    reply = f"It is {quoted}."
    desk = DataDesk(author, desk_for(task(step, request="What is it?", reply=reply, **world)).task)

    desk.set(*cell, new)
    assert desk.spec.reply.startswith(f"It is ⟦check: {quoted} or {new}")

    desk.set(*cell, old)
    assert desk.spec.reply == reply


def test_a_number_in_words_stops_the_variant(project):
    said = {"request": "Set the price of contract 13 to twelve.", "reply": "It is twelve."}
    spec = varied(call("update_contract", contract_id=13, contract_price=12), swaps={"twelve": "ten"}, **said, **CSM)
    assert "but the gold does not follow" in stop_of(project, spec)


def test_a_month_that_the_gold_gives_in_figures_stops_the_variant(project):
    said = {"request": "End contract 13 with June.", "reply": "It ends with June."}
    step = call("update_contract", contract_id=13, end_date="2026-06-30")
    assert "but the gold does not follow" in stop_of(project, varied(step, swaps={"June": "July"}, **said, **CSM))


def test_a_total_that_a_write_gave_stops_the_variant(project):
    gold = [
        call("create_sales_order", customer_id="CUS-003", warehouse_id="WH-01"),
        call("add_sales_order_line", sales_order_id="SO-0015", product_id="PRD-012", quantity=4),
        call("confirm_sales_order", sales_order_id="SO-0015"),
    ]
    said = {"request": "Order 4 espresso machines for Juniper.", "reply": "That is 18,600.", "verifiers": ANSWERED}
    assert "The reply still says “18,600”," in stop_of(project, varied(*gold, swaps={"4": "3"}, **said, **ERP))


def test_a_yes_or_no_that_turns_round_stops_the_variant(lead, project):
    maker = Maker(lead, project)
    maker.start()
    maker.saves("world-publish")

    def asked(reply):
        shop = {"world": "bike_shop", "seed": "first", "user": "S-01", "verifiers": ANSWERED}
        said = {"request": "Is Red Tourer electric, and since when?", "reply": reply}
        return varied(call("list_bikes", name="Red Tourer"), swaps={"Red Tourer": "Blue Cargo"}, **said, **shop)

    assert "still says “No”, which" in stop_of(project, asked("No, it is not."))
    assert "still says “1 May 2025”, which" in stop_of(project, asked("Since 1 May 2025, no doubt."))
