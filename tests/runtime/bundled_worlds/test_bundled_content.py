"""Each bundled policy against its tools, and what holds for every bundled seed."""

import json
import re

import pytest

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.world_files import bundled_names
from goldsmith_runtime.task_file.spec import DEFAULT_CLOCK
from tests.runtime.bundled_worlds.content import quoted, sections_of, seed_of

# A name that a section quotes must belong to the tools of the tables that the section is about.
SUBJECTS = {
    "erp": {
        "Roles": ["user"],
        "Finding the right record": [],
        "Separation of duties": [],
        "Contacts and deals": ["contact", "deal"],
        "Sales orders": ["sales_order", "customer"],
        "Stock": ["product", "stock", "stock_movement"],
        "Requisitions": ["requisition"],
        "Purchase orders and receipts": ["purchase_order", "goods_receipt"],
        "Suppliers": ["supplier"],
        "Supplier invoices": ["supplier_invoice"],
        "Journal entries": ["journal_entry"],
        "Period close": ["period"],
        "Notifications": ["notification"],
        "Audit trail": ["audit_entry"],
        "When to refuse": [],
    },
    "calendar": {
        "Roles": ["acls"],
        "People": ["users"],
        "Times": [],
        "Meetings": ["events"],
        "Rooms": ["events"],
        "Series": ["events"],
        "Time off": ["events"],
        "Privacy": ["events"],
        "Sharing": ["acls"],
        "Team calendars": ["events"],
        "Leavers": [],
        "Watch channels": ["watch_channels"],
        "When to refuse": [],
    },
    "itsm": {
        "Roles": ["users"],
        "Tenants": [],
        "Finding the right record": [],
        "Priority": ["incident"],
        "Assignment": ["incident", "user_group_member"],
        "Incidents": ["incident", "child_incident", "incident_affected_cis"],
        "Service levels": ["incident", "incident_sla", "sla_definition"],
        "Notifications": ["incident", "notification"],
        "Problems": ["problem", "incident"],
        "Changes": ["change", "change_request_mapping"],
        "Knowledge": ["knowledge", "incident_knowledge"],
        "Configuration items": ["configuration_item"],
        "People and groups": ["users", "user_group_member"],
        "When to refuse": [],
    },
    "csm": {
        "Roles": ["user"],
        "Finding the right record": [],
        "Entitlements": ["entitlement", "contract"],
        "Contracts": ["contract"],
        "Priority": ["customer_case"],
        "Cases": ["customer_case"],
        "Assignment": ["customer_case", "product", "user_group_member"],
        "Interactions": ["interaction"],
        "Service levels": ["customer_case", "case_sla", "sla_definition"],
        "Escalations": ["customer_case"],
        "Notifications": ["customer_case", "notification"],
        "Knowledge": ["knowledge", "case_knowledge"],
        "Installed products": ["installed_product", "product"],
        "Contacts and staff": ["contact", "user_group_member"],
        "When to refuse": [],
    },
    "hr": {
        "Roles": ["user", "hr_profile"],
        "Privacy": ["hr_profile", "hr_case"],
        "Finding the right record": [],
        "Priority": ["hr_case"],
        "Cases": ["hr_case"],
        "Routing": ["hr_case", "hr_profile", "assignment_rules", "escalation_rule"],
        "Approvals": ["hr_case", "hr_service", "hr_criteria"],
        "Tasks": ["hr_case_task", "checklist", "survey_instance"],
        "Notifications": ["hr_case", "notification"],
        "Knowledge": ["knowledge", "hr_case_knowledge"],
        "Joiners": ["user", "hr_profile", "hr_case_task"],
        "Leavers": ["hr_profile", "user_group_member"],
        "When to refuse": [],
    },
}
# The section that must name every choice of a tool's field.
LIFECYCLES = {
    "erp": [
        ("Roles", "list_users", "role"),
        ("Contacts and deals", "list_deals", "stage"),
        ("Contacts and deals", "close_deal", "lost_reason"),
        ("Sales orders", "list_sales_orders", "status"),
        ("Sales orders", "list_customers", "status"),
        ("Requisitions", "list_requisitions", "status"),
        ("Purchase orders and receipts", "list_purchase_orders", "status"),
        ("Suppliers", "list_suppliers", "status"),
        ("Supplier invoices", "list_supplier_invoices", "status"),
        ("Journal entries", "list_journal_entries", "status"),
        ("Period close", "list_periods", "status"),
        ("Notifications", "send_notification", "kind"),
    ],
    "calendar": [
        ("Roles", "insert_acl_rule", "role"),
        ("Meetings", "patch_event", "status"),
        ("Privacy", "patch_event", "visibility"),
    ],
    "itsm": [
        ("Roles", "add_new_user", "role"),
        ("Priority", "update_incident", "priority"),
        ("Incidents", "update_incident", "status"),
        ("Incidents", "update_incident", "on_hold_reason"),
        ("Problems", "update_problem", "status"),
        ("Changes", "update_change", "status"),
        ("Knowledge", "update_knowledge_article", "state"),
        ("Knowledge", "link_knowledge_to_incident", "used_as"),
    ],
    "csm": [
        ("Roles", "add_new_user", "role"),
        ("Entitlements", "update_entitlement", "support_level"),
        ("Entitlements", "update_entitlement", "coverage_hours"),
        ("Contracts", "update_contract", "status"),
        ("Priority", "update_case", "priority"),
        ("Cases", "update_case", "state"),
        ("Assignment", "update_product", "category"),
        ("Interactions", "update_interaction", "status"),
        ("Service levels", "update_case_sla_details", "stage"),
        ("Escalations", "update_case", "escalation_reason"),
        ("Knowledge", "update_knowledge", "state"),
        ("Knowledge", "link_case_knowledge", "used_as"),
        ("Installed products", "update_installed_product_details", "status"),
    ],
    "hr": [
        ("Roles", "add_new_user", "role"),
        ("Priority", "update_hr_case", "priority"),
        ("Cases", "update_hr_case", "status"),
        ("Approvals", "update_hr_case", "request_status"),
        ("Tasks", "update_hr_case_task", "status"),
        ("Knowledge", "update_knowledge_article", "state"),
        ("Knowledge", "link_knowledge_to_hr_case", "used_as"),
    ],
}

pytestmark = pytest.mark.parametrize("name", bundled_names())


def test_the_policy_quotes_only_tools_and_their_fields_and_choices(name):
    world = bundled_world(name)
    for section, text in sections_of(name).items():
        known = {world.tenant_column}
        for tool in world.tools.values():
            if tool.table in SUBJECTS[name][section]:
                known |= {tool.name, *tool.arguments}
                known |= {choice for argument in tool.arguments.values() for choice in argument.choices}

        assert set(quoted(text)) - known == set(), section


def test_the_policy_covers_every_step_of_a_lifecycle(name):
    for section, tool, field in LIFECYCLES[name]:
        choices = bundled_world(name).tools[tool].arguments[field].choices

        assert choices
        assert set(choices) - set(quoted(sections_of(name)[section])) == set(), section


def test_the_seed_fills_every_table_with_valid_choices(name):
    seed = seed_of(name)
    for table in bundled_world(name).tables.values():
        if table.name == "calendar_notices":  # It holds only what a run has sent.
            continue
        assert seed[table.name]
        for column in table.columns.values():
            if column.choices:
                assert {row.get(column.name) for row in seed[table.name]} <= {*column.choices, None}


def test_references_resolve_within_their_own_tenant(name):
    world, seed = bundled_world(name), seed_of(name)
    for table in world.tables.values():
        for column, reference in table.references.items():
            targets = {row[reference.column]: row for row in seed[reference.table]}
            for row in seed.get(table.name, ()):
                if row.get(column) is not None:
                    tenants = {row.get(world.tenant_column), targets[row[column]].get(world.tenant_column)} - {None}
                    assert len(tenants) <= 1, (table.key_of(row), column)


def test_no_row_of_the_seed_was_written_after_the_default_clock(name):
    for table in bundled_world(name).tables.values():
        stamps = [column.name for column in table.columns.values() if column.stamp]
        for row in seed_of(name).get(table.name, ()):
            assert all((row.get(stamp) or "").replace(" ", "T") < DEFAULT_CLOCK for stamp in stamps), row


def test_contact_details_are_nobodys(name):
    text = json.dumps(seed_of(name))

    assert {domain.rsplit(".")[-1] for domain in re.findall(r"\w@([\w.-]*\w)", text)} == {"example"}
    assert all(re.fullmatch(r"\+1\d{3}55501\d\d", phone) for phone in re.findall(r'"phone": "(.*?)"', text))
