"""The bundled CSM seed against its policy."""

from collections import Counter

from tests.runtime.bundled_worlds.content import by_key, seed_of

SEED = seed_of("csm")


def test_a_case_names_its_own_accounts_contact_and_unit():
    contacts, units = by_key("csm", "contact"), by_key("csm", "installed_product")
    for case in SEED["customer_case"]:
        unit = units[case["installed_product_id"]]
        assert contacts[case["contact_id"]]["account_id"] == unit["account_id"] == case["account_id"]
        assert unit["product_id"] == case["product_id"]


def test_a_case_is_with_the_group_for_its_product_and_one_of_its_members():
    members = {(member["group_id"], member["user_id"]) for member in SEED["user_group_member"]}
    for case in SEED["customer_case"]:
        category = by_key("csm", "product")[case["product_id"]]["category"]
        assert by_key("csm", "user_group")[case["assignment_group_id"]]["name"] == f"{category.title()} Support"
        assert ((case["assignment_group_id"], case["assigned_to"]) in members) == (case["state"] != "new")


def test_a_started_case_has_the_slas_of_its_priority_and_a_finished_one_has_none_running():
    for case in SEED["customer_case"]:
        slas = [sla for sla in SEED["case_sla"] if sla["case_id"] == case["case_id"]]
        due = [d for d in SEED["sla_definition"] if d["active"] and d["applies_to_priority"] == case["priority"]]
        assert [sla["sla_def_id"] for sla in slas] == [d["sla_def_id"] for d in due if case["state"] != "new"]
        running = any(sla["stage"] in ("in_progress", "paused") for sla in slas)
        assert running == (case["state"] in ("in_progress", "pending"))


def test_an_active_account_has_one_primary_contact():
    primaries = Counter(contact["account_id"] for contact in SEED["contact"] if contact["is_primary"])

    assert primaries == {account["account_id"]: 1 for account in SEED["account"] if account["active"]}
