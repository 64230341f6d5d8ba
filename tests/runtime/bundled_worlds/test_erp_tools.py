import json
import random
import shutil
from datetime import datetime

import pytest

from goldsmith_runtime.engine.definition import WorldError
from goldsmith_runtime.engine.loading import world_from_files
from goldsmith_runtime.engine.world_files import bundled_folder, files_in
from tests.runtime.bundled_worlds.content import seed_of
from tests.runtime.bundled_worlds.harness import good_call, open_cases, open_rows, read_cases, well_formed_values

OPEN_TO_ALL = {
    "create_requisition",
    "add_requisition_line",
    "remove_requisition_line",
    "submit_requisition",
    "cancel_requisition",
    "send_notification",
}


def balance(account):
    return f"""SELECT total(iif(debit_account = '{account}', amount, -amount)) FROM journal_entry
        WHERE status = 'posted' AND '{account}' IN (debit_account, credit_account)"""


# Each is a query for the differences between two figures that must agree.
RECONCILIATIONS = {
    "receivables": f"SELECT total(outstanding) - ({balance(1100)}) FROM sales_invoice",
    "payables": f"SELECT total(total) + ({balance(2000)}) FROM supplier_invoice WHERE status = 'posted'",
    "inventory": f"SELECT total(on_hand * standard_cost) - ({balance(1300)}) FROM stock NATURAL JOIN product",
    "received not invoiced": f"""SELECT total((received - invoiced) * standard_cost) + ({balance(2100)})
        FROM purchase_order_line NATURAL JOIN product""",
    "on hand": """SELECT on_hand - (SELECT total(iif(to_warehouse_id = warehouse_id, quantity, -quantity))
        FROM stock_movement WHERE product_id = stock.product_id
        AND warehouse_id IN (from_warehouse_id, to_warehouse_id)) FROM stock""",
    "reserved": """SELECT reserved - (SELECT total(quantity) FROM sales_order NATURAL JOIN sales_order_line
        WHERE status = 'confirmed' AND product_id = stock.product_id AND warehouse_id = stock.warehouse_id)
        FROM stock""",
    "received": """SELECT received - (SELECT total(quantity) FROM goods_receipt WHERE product_id = line.product_id
        AND purchase_order_id = line.purchase_order_id) FROM purchase_order_line AS line""",
    **{
        f"{name} totals": f"""SELECT total - total({amount}) FROM {name} LEFT JOIN {name}_line USING ({name}_id)
            GROUP BY {name}_id"""
        for name, amount in [
            ("sales_order", "amount"),
            ("requisition", "amount"),
            ("purchase_order", "quantity * unit_price"),
        ]
    },
}


@pytest.fixture
def world():
    return "erp"


def out_of_balance(session):
    return [
        name for name, sql in RECONCILIATIONS.items() if any(abs(row[0]) > 0.005 for row in session.query(sql).rows)
    ]


def call_until_accepted(session, tool, chance):
    values = {
        name: range(1, 7) if argument.type in ("integer", "number") else well_formed_values(session, tool, argument)
        for name, argument in tool.arguments.items()
        if argument.required
    }
    for _ in range(150):
        arguments = {name: chance.choice(choices) for name, choices in values.items()}
        for user in ("USR-002", "USR-006", "USR-009", "USR-011"):
            session.act_as(user, datetime(2026, 3, 2))
            if session.call(tool.name, arguments).ok:
                return True
    return False


def test_the_seeds_books_reconcile_and_go_on_doing_so_after_random_calls(tmp_path):
    chance, accepted = random.Random(0), set()
    with open_rows(bundled_folder("erp"), seed_of("erp"), tmp_path, "USR-001") as session:
        assert out_of_balance(session) == []
        tools = [tool for tool in session.world.tools.values() if tool.writes]
        tools.sort(key=lambda tool: tool.name.startswith(("cancel", "reject", "close")))  # or little is left to post
        for tool in tools * 2:
            if call_until_accepted(session, tool, chance):
                accepted.add(tool.name)
                assert out_of_balance(session) == [], tool.name

    assert accepted >= {"ship_sales_order", "receive_goods", "post_supplier_invoice", "record_stock_count"}


def test_an_employee_may_only_read_raise_requisitions_and_notify(tmp_path):
    with open_cases("erp", tmp_path, user="U3") as session:
        for name, tool in session.world.tools.items():
            error = session.call(name, good_call("erp", name)).error or ""
            assert ("it needs the permission" in error) == (tool.writes and name not in OPEN_TO_ALL), name


@pytest.mark.parametrize(
    ("quantity", "price", "variance"),
    [
        (5, 10.2, None),
        (5, 9.8, None),
        (5, 10.21, "price"),
        (5, 9.79, "price"),
        (6, 10, "quantity"),
        (6, 11, "quantity"),
    ],
)
def test_the_match_holds_what_is_outside_the_tolerance_or_has_not_arrived(session, quantity, price, variance):
    heading = good_call("erp", "enter_supplier_invoice") | {"total": quantity * price}
    invoice = {"supplier_invoice_id": session.call("enter_supplier_invoice", heading).result["supplier_invoice_id"]}
    session.call("add_supplier_invoice_line", invoice | {"product_id": "P1", "quantity": quantity, "unit_price": price})

    matched = session.call("match_supplier_invoice", invoice).result

    assert (matched["status"], matched["variance"]) == ("on_hold" if variance else "matched", variance)


def test_a_held_invoice_matches_once_the_missing_goods_are_booked(session):
    session.db.execute("UPDATE purchase_order_line SET received = 5 WHERE purchase_order_id = 'PO2' AND quantity = 10")
    assert session.call("match_supplier_invoice", {"supplier_invoice_id": "I1"}).result["status"] == "on_hold"

    session.call("receive_goods", good_call("erp", "receive_goods"))

    assert session.call("match_supplier_invoice", {"supplier_invoice_id": "I1"}).result["status"] == "matched"


def test_an_order_may_use_the_last_cent_of_credit(session):
    assert session.call("list_customers", {"customer_id": "C1"}).result[0]["credit_used"] == 120
    session.call("set_customer_credit", {"customer_id": "C1", "credit_limit": 160})

    assert session.call("confirm_sales_order", {"sales_order_id": "SO1"}).ok


def test_a_range_of_dates_includes_both_ends(session):
    found = session.call("list_journal_entries", {"posted_from": "2025-09-30", "posted_until": "2025-09-30"})

    assert [entry["entry_id"] for entry in found.result] == ["LATE"]


def test_the_audit_trail_has_each_row_that_a_call_changed(session):
    session.call("confirm_sales_order", {"sales_order_id": "SO1"})
    session.call("confirm_sales_order", {"sales_order_id": "SHORT"})  # refused

    stock, order = session.call("list_audit_trail", {"since": "2026-03-02"}).result["entries"]

    assert (order["user_name"], order["tool"], order["row_key"]) == ("Ada Ash", "confirm_sales_order", "SO1")
    assert (order["changes"], stock["changes"]) == ({"status": ["draft", "confirmed"]}, {"reserved": [3, 5]})


def test_the_audit_trail_is_no_part_of_a_runs_changes(session):
    with session.branch():
        session.call("update_contact", {"contact_id": "K1", "job_title": "Chef", "active": False})
        in_one = session.changes()
    session.call("update_contact", {"contact_id": "K1", "active": False})
    session.call("update_contact", {"contact_id": "K1", "job_title": "Chef"})

    assert session.changes() == in_one
    assert [tuple(row) for row in session.query("SELECT DISTINCT table_name FROM run_changes").rows] == [("contact",)]
    assert json.loads(session.row("audit_entry", "4")["changes"]) == {"job_title": [None, "Chef"]}


def test_an_entry_that_no_call_wrote_is_a_change_like_any_other(session):
    with session.branch():
        session.call("update_contact", good_call("erp", "update_contact"))
    session.db.execute("UPDATE audit_entry SET audit_entry_id = 3 WHERE audit_entry_id = 2")

    assert {change.key for change in session.changes()} == {"2", "3"}


def test_a_table_without_the_columns_of_an_audit_trail_is_refused():
    files = files_in(bundled_folder("erp"))
    files["world.yaml"] = files["world.yaml"].replace("audit_trail: audit_entry", "audit_trail: stock_movement")

    with pytest.raises(WorldError, match="audit_trail: stock_movement needs an INTEGER PRIMARY KEY and the columns"):
        world_from_files(files)


def test_the_audit_trail_leaves_out_secrets(tmp_path):
    folder = shutil.copytree(bundled_folder("erp"), tmp_path / "erp")
    settings = folder / "world.yaml"
    settings.write_text(settings.read_text().replace("\ncolumns:\n", "\ncolumns:\n  bank_account: {secret: true}\n"))

    with open_rows(folder, read_cases("erp", "rows"), tmp_path, "U1") as session:
        session.call("change_supplier_bank_account", good_call("erp", "change_supplier_bank_account"))
        (entry,) = session.call("list_audit_trail", {"record": "S1"}).result["entries"]

    assert set(entry["changes"]) == {"status", "entered_by"}
