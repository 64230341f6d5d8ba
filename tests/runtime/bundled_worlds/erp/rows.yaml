# The tests act as U1, whose role may do everything, so that only the guards stand in the way.
user:
  - {user_id: U1, first_name: Ada, last_name: Ash, email: a@birch.example, role: controller, approval_limit: 1000, discount_limit: 10}
  - {user_id: U2, first_name: Ben, last_name: Bay, email: b@birch.example, role: manager, approval_limit: 500, manager_id: U1}
  - {user_id: U3, first_name: Cy, last_name: Cole, email: c@birch.example, role: employee, approval_limit: 500}
  - {user_id: U4, first_name: Di, last_name: Dunn, email: d@birch.example, role: manager, approval_limit: 500, active: false}
role_permission:
  - {role: manager, permission: approve}
  - {role: controller, permission: approve}
  - {role: controller, permission: sell}
  - {role: controller, permission: buy}
  - {role: controller, permission: keep_suppliers}
  - {role: controller, permission: move_stock}
  - {role: controller, permission: enter_invoices}
  - {role: controller, permission: bill}
  - {role: controller, permission: pay}
  - {role: controller, permission: prepare_journals}
  - {role: controller, permission: control_credit}
  - {role: controller, permission: set_limits}
  - {role: controller, permission: review_suppliers}
  - {role: controller, permission: post_journals}
  - {role: controller, permission: close_periods}
setting: [{name: price_tolerance_percent, value: 2}, {name: order_tolerance_percent, value: 5}]
cost_centre:
  - {cost_centre_id: CC1, name: Resale, owner_id: U2}
  - {cost_centre_id: CC2, name: Old, owner_id: U4, active: false}
customer:
  - {customer_id: C1, name: Bistro, owner_id: U1, credit_limit: 900, payment_days: 14}
  - {customer_id: C2, name: Diner, owner_id: U2, credit_limit: 900, status: on_hold}
contact:
  - {contact_id: K1, customer_id: C1, first_name: Eve, last_name: Eng, email: e@bistro.example}
  - {contact_id: K2, customer_id: C2, first_name: Flo, last_name: Fry, email: f@diner.example}
  - {contact_id: K3, customer_id: C1, first_name: Gil, last_name: Gray, email: g@bistro.example, active: false}
deal:
  - {deal_id: D1, name: Refit, customer_id: C1, contact_id: K1, owner_id: U1, amount: 50}
  - {deal_id: D2, name: Terrace, customer_id: C1, owner_id: U1, amount: 70, stage: lost}
  - {deal_id: D3, name: Bar, customer_id: C2, owner_id: U2, amount: 20}
supplier:
  - {supplier_id: S1, name: Steel, bank_account: "11", entered_by: U2, status: approved}
  - {supplier_id: S2, name: Glass, bank_account: "22", entered_by: U2}
  - {supplier_id: S3, name: Wood, bank_account: "33", entered_by: U1}
product:
  - {product_id: P1, name: Pot, supplier_id: S1, list_price: 20, standard_cost: 10, reorder_point: 9}
  - {product_id: P2, name: Pan, supplier_id: S1, list_price: 8, standard_cost: 5}
  - {product_id: P3, name: Lid, supplier_id: S2, list_price: 2, standard_cost: 1, active: false}
warehouse: [{warehouse_id: W1, name: East, supervisor_id: U2}, {warehouse_id: W2, name: West, supervisor_id: U3}]
stock:
  - {product_id: P1, warehouse_id: W1, on_hand: 10, reserved: 3}
  - {product_id: P2, warehouse_id: W2, on_hand: 4}
stock_movement:
  - {movement_id: 1, kind: opening, product_id: P1, quantity: 10, to_warehouse_id: W1, document: G1, posting_date: "2025-08-01"}
sales_order:
  - &order {sales_order_id: SO1, customer_id: C1, warehouse_id: W1, total: 40, entered_by: U2}
  - {<<: *order, sales_order_id: SO2, status: confirmed, deal_id: D1, customer_reference: B-1}
  - {<<: *order, sales_order_id: SO3, status: shipped, shipped_on: "2026-02-20"}
  - {<<: *order, sales_order_id: SO4, status: invoiced}
  - {<<: *order, sales_order_id: EMPTY, total: 0}
  - {<<: *order, sales_order_id: HELD, customer_id: C2}
  - {<<: *order, sales_order_id: HELD_LATER, customer_id: C2, status: confirmed}
  - {<<: *order, sales_order_id: DEAR, total: 780.01}
  - {<<: *order, sales_order_id: SHORT}
  - {<<: *order, sales_order_id: UNSTOCKED, warehouse_id: W2}
sales_order_line:
  - &sold {sales_order_id: SO1, product_id: P1, quantity: 2, unit_price: 20, amount: 40}
  - {<<: *sold, sales_order_id: SO2}
  - {<<: *sold, sales_order_id: HELD}
  - {<<: *sold, sales_order_id: HELD_LATER, quantity: 1}
  - {<<: *sold, sales_order_id: DEAR}
  - {<<: *sold, sales_order_id: SHORT, quantity: 8}
  - {<<: *sold, sales_order_id: UNSTOCKED}
sales_invoice:
  - {sales_invoice_id: SI1, sales_order_id: SO4, customer_id: C1, total: 40, outstanding: 40, posting_date: "2026-02-10", due_date: "2026-02-24"}
requisition:
  - &asked {requisition_id: R1, purpose: Pots, requester_id: U1, cost_centre_id: CC1, warehouse_id: W1, total: 100}
  - &sent {<<: *asked, requisition_id: R2, requester_id: U3, status: submitted, approver_id: U1}
  - {<<: *sent, requisition_id: R3, status: approved, approver_id: U2}
  - {<<: *asked, requisition_id: R4, status: ordered, approver_id: U2}
  - {<<: *asked, requisition_id: EMPTY, total: 0}
  - {<<: *asked, requisition_id: THEIRS, requester_id: U3}
  - {<<: *asked, requisition_id: DEAR_DRAFT, total: 500.01}
  - {<<: *sent, requisition_id: DEAR, total: 1000.01}
  - {<<: *sent, requisition_id: OWN, requester_id: U1}
  - {<<: *sent, requisition_id: ELSEWHERE, approver_id: U2}
  - {<<: *sent, requisition_id: I_APPROVED, status: approved}
requisition_line:
  - &wanted {requisition_id: R1, product_id: P1, quantity: 10, unit_price: 10, amount: 100}
  - {<<: *wanted, requisition_id: R3}
  - {<<: *wanted, requisition_id: DEAR_DRAFT}
purchase_order:
  - &placed {purchase_order_id: PO1, requisition_id: R4, supplier_id: S1, warehouse_id: W1, buyer_id: U2, total: 105}
  - {<<: *placed, purchase_order_id: PO2, status: part_received}
  - {<<: *placed, purchase_order_id: DEAR, total: 105.01}
  - {<<: *placed, purchase_order_id: UNVETTED, supplier_id: S2}
  - {<<: *placed, purchase_order_id: I_PLACED, status: issued, buyer_id: U1}
  - {<<: *placed, purchase_order_id: I_RECEIVED, status: received}
purchase_order_line:
  - {purchase_order_id: PO1, product_id: P1, quantity: 10, unit_price: 10.5}
  - {purchase_order_id: PO2, product_id: P1, quantity: 10, unit_price: 10, received: 6, invoiced: 1}
  - {purchase_order_id: PO2, product_id: P2, quantity: 2, unit_price: 5, received: 2}
goods_receipt:
  - &arrived {receipt_id: G1, purchase_order_id: PO2, product_id: P1, quantity: 6, delivery_note: N1, posting_date: "2026-01-05", received_by: U3}
  - {<<: *arrived, receipt_id: G2, purchase_order_id: I_RECEIVED, received_by: U1}
supplier_invoice:
  - &billed {supplier_invoice_id: I1, supplier_id: S1, purchase_order_id: PO2, invoice_number: A-1, invoice_date: "2026-01-10", due_date: "2026-02-09", total: 51, entered_by: U2}
  - {<<: *billed, supplier_invoice_id: I2, status: matched}
  - &held {<<: *billed, supplier_invoice_id: I3, status: on_hold, variance: price}
  - &posted {<<: *billed, supplier_invoice_id: I4, status: posted, posting_date: "2026-01-10"}
  - {<<: *billed, supplier_invoice_id: NO_LINES}
  - {<<: *billed, supplier_invoice_id: OVERTAKEN, status: matched}
  - {<<: *held, supplier_invoice_id: TOO_MANY, variance: quantity}
  - {<<: *held, supplier_invoice_id: HELD_MINE, entered_by: U1}
  - {<<: *held, supplier_invoice_id: HELD_MY_ORDER, purchase_order_id: I_PLACED}
  - {<<: *held, supplier_invoice_id: HELD_DEAR, total: 1000.01}
  - {<<: *posted, supplier_invoice_id: MINE, entered_by: U1}
  - {<<: *posted, supplier_invoice_id: MY_SUPPLIER, supplier_id: S3}
  - {<<: *posted, supplier_invoice_id: UNVETTED, supplier_id: S2}
  - {<<: *posted, supplier_invoice_id: DEAR, total: 1000.01}
supplier_invoice_line:
  - &charged {supplier_invoice_id: I1, product_id: P1, quantity: 5, unit_price: 10.2, amount: 51}
  - {<<: *charged, supplier_invoice_id: I2}
  - {<<: *charged, supplier_invoice_id: OVERTAKEN, quantity: 6}
account:
  - {account_code: "1000", name: Bank, kind: asset}
  - {account_code: "1100", name: Receivable, kind: asset, is_control: true}
  - {account_code: "1300", name: Inventory, kind: asset, is_control: true}
  - {account_code: "2000", name: Payable, kind: liability, is_control: true}
  - {account_code: "2100", name: Not invoiced, kind: liability, is_control: true}
  - {account_code: "4000", name: Sales, kind: income}
  - {account_code: "5000", name: Cost of goods, kind: expense}
  - {account_code: "5100", name: Price variance, kind: expense}
  - {account_code: "5200", name: Adjustments, kind: expense}
period:
  - {month: 2025-08, status: closed}
  - {month: 2025-09, status: closed, closed_by: U2}
  - {month: 2025-10}
  - {month: 2025-11}
  - {month: 2025-12}
  - {month: 2026-01}
  - {month: 2026-02}
  - {month: 2026-03}
journal_entry:
  - &draft {entry_id: J1, debit_account: "5000", credit_account: "1000", amount: 30, posting_date: "2025-12-31", status: draft, prepared_by: U2}
  - {<<: *draft, entry_id: J2, status: posted, document: G1}
  - {<<: *draft, entry_id: MINE, prepared_by: U1}
  - {<<: *draft, entry_id: DEAR, amount: 1000.01}
  - {<<: *draft, entry_id: LATE, posting_date: "2025-09-30"}
notification: [{notification_id: N1, recipient_id: U1, kind: approval_request, document: R2, sender_id: U3}]
audit_entry:
  - &logged {audit_entry_id: 1, created_at: "2026-02-01 10:00:00", user_id: U3, tool: submit_requisition, table_name: requisition, row_key: R2, operation: set}
  - {<<: *logged, audit_entry_id: 2, user_id: U2, row_key: R3}
