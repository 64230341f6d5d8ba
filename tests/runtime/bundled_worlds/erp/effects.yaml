list_users: {call: {role: manager}, finds: [U2, U4]}
set_user_limits: {call: {user_id: U2, approval_limit: 1000, discount_limit: 10}, writes: {U2: {approval_limit: 1000, discount_limit: 10}}}
list_cost_centres: {call: {active: true}, finds: [CC1]}
list_settings: {call: {}, finds: [price_tolerance_percent, order_tolerance_percent]}
send_notification:
  call: {recipient_id: U2, kind: decision, document: R2}
  writes: {NTF-0002: {sender_id: U1, created_at: "2026-03-02 09:00:00"}}
list_notifications: {call: {recipient_id: U1}, finds: [N1]}
list_audit_trail: {call: {record: R}, finds: [2, 1]}

list_customers: {call: {name: bis}, finds: [C1]}
create_customer: {call: {name: Cafe}, writes: {CUS-003: {owner_id: U1, credit_limit: 0, status: active}}}
set_customer_credit: {call: {customer_id: C1, credit_limit: 1000}, writes: {C1: {credit_limit: 1000}}}
list_contacts: {call: {customer_id: C1}, finds: [K1, K3]}
create_contact:
  call: {customer_id: C1, first_name: Hal, last_name: Hay, email: H@bistro.example}
  writes: {CON-004: {email: h@bistro.example, active: true}}
update_contact: {call: {contact_id: K1, active: false}, writes: {K1: {active: false}}}
list_deals: {call: {stage: lead}, finds: [D1, D3]}
sum_deals_by_stage: {call: {}, answers: {lead: 70, lost: 70}}
create_deal: {call: {name: Cellar, customer_id: C1, amount: 90}, writes: {DEAL-004: {owner_id: U1, stage: lead}}}
update_deal: {call: {deal_id: D1, stage: proposal}, writes: {D1: {stage: proposal}}}
close_deal:
  call: {deal_id: D1, stage: won}
  alongside: {lost_reason: {stage: lost}}
  writes: {D1: {stage: won, amount: 40, close_date: &today "2026-03-02"}}

list_sales_orders: {call: {deal_id: D1}, finds: [SO2]}
list_sales_order_lines: {call: {sales_order_id: SO1}, finds: [SO1]}
create_sales_order: {call: {customer_id: C1, warehouse_id: W1}, writes: {SO-0005: {status: draft, total: 0, entered_by: U1}}}
add_sales_order_line:
  call: {sales_order_id: SO1, product_id: P2, quantity: 3, discount_percent: 10}
  writes: {"SO1:P2": {unit_price: 8, amount: 21.6}, sales_order SO1: {total: 61.6}}
remove_sales_order_line: {call: {sales_order_id: SO1, product_id: P1}, deletes: ["SO1:P1"], writes: {sales_order SO1: {total: 0}}, answers: &one {deleted_count: 1}}
confirm_sales_order: {call: {sales_order_id: SO1}, writes: {SO1: {status: confirmed}, "stock P1:W1": {on_hand: 10, reserved: 5}}}
cancel_sales_order: {call: {sales_order_id: SO2}, writes: {SO2: {status: cancelled}, "stock P1:W1": {on_hand: 10, reserved: 1}}}
ship_sales_order:
  call: {sales_order_id: SO2, posting_date: &friday "2026-02-27"}
  writes:
    SO2: {status: shipped, shipped_on: *friday}
    stock P1:W1: {on_hand: 8, reserved: 1}
    stock_movement 2: {kind: shipment, quantity: 2, from_warehouse_id: W1, document: SO2}
    journal_entry JE-0003: {debit_account: "5000", credit_account: "1300", amount: 20, posting_date: *friday}
list_sales_invoices: {call: {due_by: "2026-02-24"}, finds: [SI1]}
invoice_sales_order:
  call: {sales_order_id: SO3, posting_date: *friday}
  writes:
    SI-0002: {customer_id: C1, total: 40, outstanding: 40, due_date: "2026-03-13"}
    sales_order SO3: {status: invoiced}
    journal_entry JE-0003: {debit_account: "1100", credit_account: "4000", amount: 40, document: SI-0002}
record_customer_payment:
  call: {sales_invoice_id: SI1, amount: 40}
  writes:
    SI1: {outstanding: 0, status: paid}
    journal_entry JE-0003: {debit_account: "1000", credit_account: "1100", amount: 40, posting_date: *today}

list_products: {call: {supplier_id: S1}, finds: [P1, P2]}
update_product: {call: {product_id: P1, reorder_point: 4}, writes: {P1: {reorder_point: 4}}}
list_warehouses: {call: {}, finds: [W1, W2]}
list_stock: {call: {below_reorder_point: true}, finds: [P1]}
list_stock_movements: {call: {product_id: P1}, finds: [1]}
transfer_stock:
  call: {product_id: P1, quantity: 7, from_warehouse_id: W1, to_warehouse_id: W2}
  writes: {2: {kind: transfer}, "stock P1:W1": {on_hand: 3}, "stock P1:W2": {on_hand: 7, reserved: 0}}
record_stock_count:
  call: {product_id: P1, warehouse_id: W1, counted: 8, posting_date: *friday}
  writes:
    P1:W1: {on_hand: 8}
    stock_movement 2: {kind: count, quantity: 2, from_warehouse_id: W1, to_warehouse_id: null}
    journal_entry JE-0003: {debit_account: "5200", credit_account: "1300", amount: 20, posting_date: *friday}

list_requisitions: {call: {status: approved}, finds: [R3, I_APPROVED]}
list_requisition_lines: {call: {requisition_id: R1}, finds: [R1]}
create_requisition: {call: {purpose: Pans, cost_centre_id: CC1, warehouse_id: W1}, writes: {REQ-0005: {requester_id: U1, status: draft}}}
add_requisition_line:
  call: {requisition_id: R1, product_id: P2, quantity: 3}
  writes: {"R1:P2": {unit_price: 5, amount: 15}, requisition R1: {total: 115}}
remove_requisition_line: {call: {requisition_id: R1, product_id: P1}, deletes: ["R1:P1"], writes: {requisition R1: {total: 0}}, answers: *one}
submit_requisition: {call: {requisition_id: R1, approver_id: U2}, writes: {R1: {status: submitted, approver_id: U2}}}
approve_requisition: {call: {requisition_id: R2}, writes: {R2: {status: approved}}}
reject_requisition: {call: {requisition_id: R2, rejection_reason: Not now}, writes: {R2: {status: rejected, rejection_reason: Not now}}}
cancel_requisition: {call: {requisition_id: R1}, writes: {R1: {status: cancelled}}}

list_suppliers: {call: {status: pending}, finds: [S2, S3]}
create_supplier: {call: {name: Clay, bank_account: "44"}, writes: {SUP-004: {status: pending, entered_by: U1}}}
change_supplier_bank_account: {call: {supplier_id: S1, bank_account: "44"}, writes: {S1: {bank_account: "44", status: pending, entered_by: U1}}}
review_supplier: {call: {supplier_id: S2, status: approved}, writes: {S2: {status: approved}}}
list_purchase_orders: {call: {status: part_received}, finds: [PO2]}
list_purchase_order_lines: {call: {purchase_order_id: PO2}, finds: [PO2, PO2]}
create_purchase_order:
  call: {requisition_id: R3, supplier_id: S1}
  writes:
    PO-0003: {status: draft, buyer_id: U1, warehouse_id: W1, total: 100}
    purchase_order_line PO-0003:P1: {quantity: 10, unit_price: 10, received: 0}
    requisition R3: {status: ordered}
set_purchase_price:
  call: {purchase_order_id: PO1, product_id: P1, unit_price: 9.5}
  writes: {"PO1:P1": {unit_price: 9.5}, purchase_order PO1: {total: 95}}
issue_purchase_order: {call: {purchase_order_id: PO1}, writes: {PO1: {status: issued}}}
cancel_purchase_order: {call: {purchase_order_id: PO1}, writes: {PO1: {status: cancelled}, requisition R4: {status: approved}}}
close_purchase_order: {call: {purchase_order_id: PO2}, writes: {PO2: {status: closed}}}
list_goods_receipts: {call: {purchase_order_id: PO2}, finds: [G1]}
receive_goods:
  call: {purchase_order_id: PO2, product_id: P1, quantity: 4, delivery_note: N2}
  writes:
    GR-0003: {received_by: U1, posting_date: *today}
    purchase_order PO2: {status: received}
    purchase_order_line PO2:P1: {received: 10}
    stock P1:W1: {on_hand: 14}
    stock_movement 2: {kind: receipt, quantity: 4, to_warehouse_id: W1, document: GR-0003}
    journal_entry JE-0003: {debit_account: "1300", credit_account: "2100", amount: 40}

list_supplier_invoices: {call: {status: matched}, finds: [I2, OVERTAKEN]}
list_supplier_invoice_lines: {call: {supplier_invoice_id: I1}, finds: [I1]}
enter_supplier_invoice:
  call: {purchase_order_id: PO2, invoice_number: A-2, invoice_date: *friday, total: 50}
  writes: {PI-0005: {supplier_id: S1, status: entered, due_date: "2026-03-29", entered_by: U1}}
add_supplier_invoice_line:
  call: {supplier_invoice_id: I1, product_id: P2, quantity: 2, unit_price: 5.05}
  writes: {"I1:P2": {amount: 10.1}}
remove_supplier_invoice_line: {call: {supplier_invoice_id: I1, product_id: P1}, deletes: ["I1:P1"]}
match_supplier_invoice: {call: {supplier_invoice_id: I1}, writes: {I1: {status: matched, variance: null}}}
accept_price_variance: {call: {supplier_invoice_id: I3}, writes: {I3: {status: matched, variance_accepted_by: U1}}}
reject_supplier_invoice: {call: {supplier_invoice_id: I3, rejection_reason: Duplicate}, writes: {I3: {status: rejected}}}
post_supplier_invoice:
  call: {supplier_invoice_id: I2}
  writes:
    I2: {status: posted, posting_date: *today}
    purchase_order_line PO2:P1: {invoiced: 6}
    journal_entry JE-0003: {debit_account: "2100", credit_account: "2000", amount: 50}
    journal_entry JE-0004: {debit_account: "5100", credit_account: "2000", amount: 1}
pay_supplier_invoice:
  call: {supplier_invoice_id: I4}
  writes: {I4: {status: paid, paid_on: *today}, journal_entry JE-0003: {debit_account: "2000", credit_account: "1000", amount: 51}}

list_accounts:
  call: {name: bank}
  answers: [{account_code: "1000", name: Bank, kind: asset, is_control: false, balance: -30}]
list_journal_entries: {call: {status: posted}, finds: [J2]}
prepare_journal_entry:
  call: {debit_account: "5000", credit_account: "1000", amount: 12.5, posting_date: *friday, memo: Freight}
  writes: {JE-0003: {status: draft, prepared_by: U1, amount: 12.5}}
post_journal_entry: {call: {entry_id: J1}, writes: {J1: {status: posted, approved_by: U1}}}
discard_journal_entry: {call: {entry_id: J1}, writes: {J1: {status: discarded}}}
list_periods: {call: {status: closed}, finds: [2025-08, 2025-09]}
close_period: {call: {month: 2025-10}, writes: {2025-10: {status: closed, closed_by: U1}}}
reopen_period: {call: {month: 2025-09, reopening_reason: Rent missed}, writes: {2025-09: {status: open, closed_by: null}}}
