import pytest

from authoring import judging
from authoring.validation.variants import names_by_visible, variants_of, with_variants
from goldsmith_runtime.agent.setup import visible_digest
from tests.authoring.desk import sound_desk
from tests.authoring.following_values.tasks import (
    FARAH,
    FIND_INCIDENT,
    FIND_NOOR,
    HAND_OVER,
    NOOR,
    call,
    errors_of,
    task,
)
from worlds.services import find_seed, save_seed


def varied(*gold, swaps=(), worlds=(), **fields):
    parameters = {old: old for old in dict(swaps)}
    variant = {"name": "Other", "values": dict(swaps), "worlds": dict(worlds)}
    return task(*gold, parameters=parameters, variants=[variant], **fields)


def variant_of(project, spec):
    return variants_of(project, judging.pin(project, spec))["Other"]


def stop_of(project, spec):
    """Return the message of the first error, which has to be that the variant cannot follow."""
    first = errors_of(project, spec)[0]
    assert first.code == "variant_not_followed", first.message
    return first.message


def test_claims_follow_and_a_value_spelt_like_a_step_or_a_choice_changes_neither(project):
    facts = {"claims": ["says that Noor Haddad has it"]}
    note = {
        "table": "incident",
        "row": "INC_026",
        "cells": {"worknotes": {"kind": "prose", "old_text": "keep", **facts}},
    }
    gold = [FIND_INCIDENT, FIND_NOOR, call("update_incident", **HAND_OVER["arguments"], worknotes="Noor Haddad has it")]
    swaps = {"Noor Haddad": "Farah Qureshi", "keep": "hold", "s1": "s2"}
    demands = {"rows": [note], "reply": facts, "rests_on": ["s1"]}

    followed = variant_of(project, varied(*gold, swaps=swaps, demands=demands, reply="Noor Haddad has it.")).demands

    cell = followed.rows[0].cells["worknotes"]
    assert cell.claims == followed.reply.claims == ["says that Farah Qureshi has it"]
    assert (cell.old_text, followed.rests_on) == ("keep", ["s1"])


def test_a_person_picked_in_the_recorder_follows(author, project):
    desk = sound_desk(author, project)
    desk.saves("task-parameter", name="Person", value="Noor Haddad")
    desk.saves("task-variant", name="Other", **{"value.Person": "Farah Qureshi"})

    variant = variant_of(project, desk.spec)

    assert variant.gold[1].arguments == {"first_name": "Farah", "last_name": "Qureshi"}
    assert (variant.gold[2].arguments["assigned_to"], errors_of(project, desk.spec)) == (FARAH, [])


@pytest.mark.parametrize("lookups", [[FIND_NOOR], [call("list_users")], []])
@pytest.mark.parametrize("swaps", [{"Noor Haddad": "Farah Qureshi"}, {"Noor": "Farah", "Haddad": "Qureshi"}])
def test_a_person_follows_in_an_imported_gold_however_it_found_them(project, lookups, swaps):
    query = f"SELECT count(*) FROM incident WHERE incident_id = 'INC_026' AND assigned_to = '{NOOR}'"
    checks = [{"kind": "state"}, {"kind": "sql", "query": query, "expected": 1}]
    spec = varied(FIND_INCIDENT, *lookups, HAND_OVER, swaps=swaps, reply="It is with Noor now.", verifiers=checks)

    variant = variant_of(project, spec)

    assert (variant.gold[-1].arguments["assigned_to"], variant.reply) == (FARAH, "It is with Farah now.")
    assert (variant.verifiers[1].query, errors_of(project, spec)) == (query.replace(NOOR, FARAH), [])


def test_an_incident_named_by_its_number_follows(project):
    variant = variant_of(project, varied(HAND_OVER, swaps={"INC-000026": "INC-000027"}))
    assert variant.gold[0].arguments["incident_id"] == "INC_027"


def test_two_people_can_swap_places(project):
    handed = call("update_incident", incident_id="INC_026", assigned_to=NOOR, caller_id=FARAH)
    swaps = {"Noor Haddad": "Farah Qureshi", "Farah Qureshi": "Noor Haddad"}
    spec = varied(FIND_NOOR, handed, swaps=swaps, request="Farah Qureshi called about INC-000026. Noor Haddad has it.")

    arguments = variant_of(project, spec).gold[1].arguments

    assert (arguments["assigned_to"], arguments["caller_id"]) == (FARAH, NOOR)


def test_me_is_the_variants_acting_user(project):
    other = {"itsm": {"user": "USER_004"}}
    mine = varied(FIND_INCIDENT, HAND_OVER, user=NOOR, worlds=other, request="Assign INC-000026 to me.")
    named = varied(FIND_INCIDENT, HAND_OVER, user=NOOR, worlds=other)

    assert variant_of(project, mine).gold[1].arguments["assigned_to"] == "USER_004"
    assert variant_of(project, named).gold[1].arguments["assigned_to"] == NOOR


def test_a_person_keeps_their_name_in_a_seed_that_gives_their_id_to_another(project):
    rows = find_seed(project, "itsm", "harbourline").rows()
    noor, farah = (next(row for row in rows["users"] if row["user_id"] == key) for key in (NOOR, FARAH))
    for column in ("first_name", "last_name"):
        noor[column], farah[column] = farah[column], noor[column]
    save_seed(actor=None, project=project, world="itsm", name="second", rows=rows)

    variant = variant_of(project, varied(FIND_INCIDENT, HAND_OVER, worlds={"itsm": {"seed": "second"}}))

    assert variant.gold[1].arguments["assigned_to"] == FARAH


def test_another_right_answer_follows_too(project):
    other = {"calls": [HAND_OVER, call("update_incident", incident_id="INC_026", status="in_progress")]}
    spec = varied(FIND_NOOR, HAND_OVER, swaps={"Noor Haddad": "Farah Qureshi"}, alternatives=[other])
    assert variant_of(project, spec).alternatives[0].calls[0].arguments["assigned_to"] == FARAH


@pytest.mark.parametrize(("name", "cause"), [("Nobody Known", "has no user called"), ("Daniel Okafor", "2 records")])
def test_a_name_that_fits_nobody_or_several_stops_the_variant(project, name, cause):
    spec = judging.pin(project, varied(FIND_INCIDENT, HAND_OVER, swaps={"Noor Haddad": name}))

    assert cause in stop_of(project, spec)
    assert with_variants(project, [spec]) == [spec]


def test_a_record_picked_from_a_whole_list_by_its_caller_stops_the_variant(project):
    gold = call("list_incidents"), call("update_incident", incident_id="INC_039", channel="walk-in")
    request = "The incident in progress for Danielle Okafor was a walk-in."
    spec = varied(*gold, swaps={"Danielle Okafor": "Declan O'Rourke"}, request=request)
    assert "which goes with “Danielle Okafor”" in stop_of(project, spec)


def test_a_record_that_only_its_position_would_choose_stops_the_variant_until_a_reason_is_given(project, desk_for):
    gold = (
        call("get_user_using_name", first_name="Danielle", last_name="Okafor"),
        call("list_incidents", called_id="USER_008"),
        call("update_incident", incident_id="INC_039", channel="walk-in"),
    )
    request = "The latest incident of Danielle Okafor was a walk-in."
    desk = desk_for(varied(*gold, swaps={"Danielle Okafor": "Declan O'Rourke"}, request=request))
    assert "only because of its place in the list" in stop_of(project, desk.spec)

    desk.saves("task-reason", finding=errors_of(project, desk.spec)[0].key, reason="It is his latest.")

    assert errors_of(project, desk.spec) == []


def test_a_group_that_the_policy_names_and_the_old_incident_had_stops_the_variant(project):
    gold = FIND_INCIDENT, call("list_group_members", group_id="GROUP_001"), HAND_OVER
    swaps, rule = {"INC-000026": "INC-000027"}, "The Service Desk answers first."

    assert variant_of(project, varied(*gold, swaps=swaps)).gold[1].arguments == {"group_id": "GROUP_005"}
    assert "still uses Service Desk" in stop_of(project, varied(*gold, swaps=swaps, policy_addition=rule))


def test_a_request_that_still_names_the_old_person_stops_the_variant(project):
    gold, swaps = (FIND_INCIDENT, FIND_NOOR, HAND_OVER), {"Noor Haddad": "Farah Qureshi"}
    request = "Hand INC-000026 to Noor Haddad, since Noor knows it."

    assert "The request still says “Noor”" in stop_of(project, varied(*gold, swaps=swaps, request=request))


def test_the_plan_follows_and_its_trials_are_still_the_variants(project):
    spec = varied(FIND_NOOR, HAND_OVER, swaps={"Noor Haddad": "Farah Qureshi"}, plan="Assign Noor, USER_003.")
    spec = judging.pin(project, spec)

    variant = variant_of(project, spec)

    assert variant.plan == "Assign Farah, USER_010."
    assert names_by_visible(project, spec)[visible_digest(variant, with_plan=True)] == "Other"


def test_a_surname_that_two_people_share_changes_for_the_one_who_is_swapped(project):
    gold = (
        call("get_user_using_name", first_name="Danielle", last_name="Okafor"),
        call("get_user_using_name", first_name="Daniel", last_name="Okafor"),
        call("update_incident", incident_id="INC_026", caller_id="USER_008", assigned_to="USER_007"),
    )
    request = "Danielle Okafor called about INC-000026. Hand it to Daniel Okafor."

    caller, _, update = variant_of(
        project, varied(*gold, swaps={"Danielle Okafor": "Farah Qureshi"}, request=request)
    ).gold

    assert caller.arguments == {"first_name": "Farah", "last_name": "Qureshi"}
    assert (update.arguments["caller_id"], update.arguments["assigned_to"]) == (FARAH, "USER_007")


def test_an_address_inside_a_list_follows_its_owner(project):
    times = {"start": {"dateTime": "2026-03-03T15:30:00"}, "end": {"dateTime": "2026-03-03T16:30:00"}}
    guests = [{"email": "omar.siddiqui@larkspur.example"}]
    booked = call("create_event", calendarId="primary", summary="Review", attendees=guests, **times)
    where = {"world": "calendar", "seed": "larkspur", "user": "USER_016"}
    spec = varied(booked, swaps={"Omar Siddiqui": "Amara Nwosu"}, request="Book Omar Siddiqui.", **where)

    assert variant_of(project, spec).gold[0].arguments["attendees"] == [{"email": "amara.nwosu@larkspur.example"}]


def test_a_variants_reasons_keep_to_it_when_it_is_renamed_or_removed(desk_for):
    waivers = [{"finding": "variant:Other:unknowable_value:s1", "reason": "It is known."}]
    desk = desk_for(varied(HAND_OVER, swaps={"Noor Haddad": "Farah Qureshi"}, waivers=waivers))

    desk.saves("task-variant", {"variant": "Other"}, name="Farah", **{"value.Noor Haddad": "Farah Qureshi"})
    assert [waiver.finding for waiver in desk.spec.waivers] == ["variant:Farah:unknowable_value:s1"]
    desk.saves("task-variant", {"variant": "Farah"}, remove=1)
    assert desk.spec.waivers == []


def test_removing_a_variant_leaves_the_reasons_of_one_whose_name_starts_alike(desk_for):
    waivers = [{"finding": "variant:Other: urgent:unknowable_value:s1", "reason": "It is known."}]
    spec = varied(HAND_OVER, swaps={"Noor Haddad": "Farah Qureshi"}, waivers=waivers)
    spec.variants.append(spec.variants[0].model_copy(update={"name": "Other: urgent"}))
    desk = desk_for(spec)

    desk.saves("task-variant", {"variant": "Other"}, remove=1)

    assert desk.spec.waivers == spec.waivers


def test_a_value_that_the_gold_spells_in_another_way_stops_the_variant(project):
    held = call("update_incident", incident_id="INC_026", status="in_progress")
    spec = varied(FIND_INCIDENT, held, swaps={"In Progress": "On Hold"}, request="Set INC-000026 to In Progress.")
    assert "but the gold does not follow" in stop_of(project, spec)


@pytest.mark.parametrize(("old", "new"), [("noor haddad", "farah qureshi"), ("N. Haddad", "F. Qureshi")])
def test_a_name_that_the_request_spells_in_another_way_stops_the_variant(project, old, new):
    said = {"request": f"Hand INC-000026 to {old}.", "reply": f"It is with {old}."}
    spec = varied(FIND_INCIDENT, FIND_NOOR, HAND_OVER, swaps={old: new}, **said)
    assert "but the gold does not follow" in stop_of(project, spec)


def test_a_group_that_the_request_only_describes_stops_the_variant(project):
    lookup = call("find_group_by_name", name="Network Operations")
    gold = FIND_INCIDENT, lookup, call("update_incident", incident_id="INC_026", assignment_group="GROUP_002")
    spec = varied(*gold, swaps={"network team": "field team"}, request="Hand INC-000026 to the network team.")
    assert "but the gold does not follow" in stop_of(project, spec)


def test_a_change_of_wording_alone_stops_nothing(project):
    assert errors_of(project, varied(FIND_INCIDENT, FIND_NOOR, HAND_OVER, swaps={"Please": "Kindly"})) == []


def test_a_reply_that_quotes_what_the_old_record_held_stops_the_variant(project):
    asked = {"request": "What is the status of INC-000039?", "verifiers": [{"kind": "state"}, {"kind": "reply"}]}
    lookup = call("find_incident_by_number", number="INC-000039")
    spec = varied(lookup, swaps={"INC-000039": "INC-000001"}, reply="INC-000039 is in progress.", **asked)
    assert "The reply still says “in progress”" in stop_of(project, spec)


def test_a_reply_follows_the_person_whom_the_new_record_refers_to(project):
    asked = {"request": "Who called about INC-000039?", "verifiers": [{"kind": "state"}, {"kind": "reply"}]}
    lookup = call("find_incident_by_number", number="INC-000039")
    spec = varied(lookup, swaps={"INC-000039": "INC-000034"}, reply="Danielle Okafor did.", **asked)
    assert variant_of(project, spec).reply == "Declan O'Rourke did."


def test_a_variants_verifiers_can_be_seen(desk_for, viewer):
    query = f"SELECT count(*) FROM incident WHERE incident_id = 'INC_026' AND assigned_to = '{NOOR}'"
    checks = [{"kind": "state"}, {"kind": "sql", "name": "With Noor Haddad", "query": query, "expected": 1}]
    desk = desk_for(varied(FIND_NOOR, HAND_OVER, swaps={"Noor Haddad": "Farah Qureshi"}, verifiers=checks))
    assert "See its verifiers" in desk.text("task-variants")

    shown = desk.words("task-variant-verifiers", variant="Other")

    assert "With Farah Qureshi" in shown and f"assigned_to = '{FARAH}'" in shown and "Noor" not in shown
