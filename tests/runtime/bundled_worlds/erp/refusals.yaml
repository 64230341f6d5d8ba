set_user_limits:
  - [{user_id: U1, approval_limit: 5}, their own limits]
  - [{approval_limit: 1001}, above your own]
  - [{discount_limit: 11}, above your own]
send_notification: [[{recipient_id: U4}, U4 has left]]

create_customer: [[{name: Bistro}, Another customer already has name]]
set_customer_credit: [[{credit_limit: 1001}, above your approval limit], [{status: closed}, Bistro has unpaid invoices]]
create_contact: [[{email: e@bistro.example}, Another contact already has email], [{email: nowhere}, Write it like]]
create_deal: [[{contact_id: K2}, not an active contact], [{contact_id: K3}, not an active contact]]
update_deal: [[{deal_id: D2}, already lost], [{contact_id: K2}, not an active contact], [{stage: won}, negotiation]]
close_deal:
  - [{deal_id: D2}, already lost]
  - [{stage: lost}, Give lost_reason]
  - [{lost_reason: price}, only for a lost one]
  - [{deal_id: D3}, has a confirmed sales order]

create_sales_order:
  - [{deal_id: D2}, D2 is lost]
  - [{deal_id: D3}, another customer's deal]
  - [{customer_reference: B-1}, already been entered]
add_sales_order_line:
  - [{sales_order_id: SO2}, no longer a draft]
  - [{product_id: P3}, discontinued]
  - [{product_id: P1}, another sales order line has the same]
  - [{discount_percent: 10.5}, discount of up to 10]
remove_sales_order_line: [[{sales_order_id: SO2}, no longer a draft]]
confirm_sales_order:
  - [{sales_order_id: SO2}, no longer a draft]
  - [{sales_order_id: EMPTY}, has no lines]
  - [{sales_order_id: HELD}, on hold or closed]
  - [{sales_order_id: DEAR}, over their credit limit]
  - [{sales_order_id: SHORT}, W1 has too little available]
  - [{sales_order_id: UNSTOCKED}, W2 has too little available]
cancel_sales_order: [[{sales_order_id: SO3}, cannot be cancelled]]
ship_sales_order:
  - [{sales_order_id: SO1}, Only a confirmed order]
  - [{sales_order_id: HELD_LATER}, on hold or closed]
  - &closed [{posting_date: "2025-09-30"}, an open period]
  - &future [{posting_date: "2026-03-03"}, not in the future]
invoice_sales_order:
  - [{sales_order_id: SO2}, has not been shipped]
  - [{sales_order_id: SO4}, already invoiced]
  - [{posting_date: "2026-02-19"}, before the goods were shipped]
  - *closed
record_customer_payment:
  - [{amount: 40.01}, Only 40.0 is outstanding]
  - [{posting_date: "2026-02-09"}, before its invoice]
  - *closed

list_stock_movements: [[{product_id: null}, Give product_id]]
transfer_stock:
  - [{to_warehouse_id: W1}, two different warehouses]
  - [{quantity: 8}, fewer than 8 available]
  - [{product_id: P2, quantity: 1}, fewer than 1 available]
record_stock_count:
  - [{counted: 2}, 3 are reserved]
  - [{counted: 111}, more than your approval limit]
  - [{counted: -1}, counted cannot be less than 0]
  - *closed
  - *future

list_requisition_lines: [[{requisition_id: null}, Give requisition_id]]
create_requisition: [[{cost_centre_id: CC2}, CC2 is closed]]
add_requisition_line:
  - [{requisition_id: THEIRS}, not a draft of yours]
  - [{requisition_id: OWN}, not a draft of yours]
  - [{product_id: P3}, discontinued]
remove_requisition_line: [[{requisition_id: R3}, not a draft of yours]]
submit_requisition:
  - [{requisition_id: THEIRS}, not a draft of yours]
  - [{requisition_id: EMPTY}, has no lines]
  - [{approver_id: U1}, their own requisition]
  - [{approver_id: U3}, U3 cannot approve]
  - [{approver_id: U4}, U4 cannot approve]
  - [{requisition_id: DEAR_DRAFT}, U2 cannot approve 500.01]
approve_requisition:
  - [{requisition_id: ELSEWHERE}, its approver is U2]
  - [{requisition_id: I_APPROVED}, It is approved]
  - [{requisition_id: OWN}, their own requisition]
  - [{requisition_id: DEAR}, above your approval limit]
reject_requisition: [[{requisition_id: ELSEWHERE}, does not await your decision]]
cancel_requisition: [[{requisition_id: THEIRS}, Only its requester], [{requisition_id: R4}, cannot be withdrawn]]

create_supplier: [[{bank_account: "11"}, Another supplier already has bank_account]]
review_supplier: [[{supplier_id: S3}, You entered the bank account of Wood]]
create_purchase_order:
  - [{requisition_id: R2}, has not been approved]
  - [{requisition_id: R4}, already ordered]
  - [{requisition_id: I_APPROVED}, someone else must order it]
  - [{supplier_id: S2}, awaits approval]
set_purchase_price: [[{purchase_order_id: PO2}, no longer a draft]]
issue_purchase_order:
  - [{purchase_order_id: PO2}, no longer a draft]
  - [{purchase_order_id: UNVETTED}, awaits approval]
  - [{purchase_order_id: DEAR}, beyond the tolerance]
cancel_purchase_order: [[{purchase_order_id: PO2}, cannot be cancelled]]
close_purchase_order: [[{purchase_order_id: PO1}, Only a partly received order]]
receive_goods:
  - [{purchase_order_id: PO1}, not open for deliveries]
  - [{purchase_order_id: I_PLACED}, someone else must receive it]
  - [{quantity: 5}, fewer than 5 of P1]
  - [{product_id: P3, quantity: 1}, fewer than 1 of P3]
  - [{delivery_note: N1}, Another goods receipt already has]
  - *closed
  - *future

enter_supplier_invoice:
  - [{purchase_order_id: PO1}, has not been issued]
  - [{purchase_order_id: I_PLACED}, someone else must enter]
  - [{purchase_order_id: I_RECEIVED}, someone else must enter]
  - [{invoice_number: " a-1"}, already been entered]
  - [{invoice_date: "2026-03-03"}, dated in the future]
add_supplier_invoice_line: [[{supplier_invoice_id: I2}, are fixed], [{product_id: P3}, not on this invoice's purchase order]]
remove_supplier_invoice_line: [[{supplier_invoice_id: I2}, are fixed]]
match_supplier_invoice: [[{supplier_invoice_id: I4}, entered or on hold], [{supplier_invoice_id: NO_LINES}, do not add up]]
accept_price_variance:
  - [{supplier_invoice_id: TOO_MANY}, not on hold for its prices]
  - [{supplier_invoice_id: HELD_MINE}, someone else must accept it]
  - [{supplier_invoice_id: HELD_MY_ORDER}, someone else must accept it]
  - [{supplier_invoice_id: HELD_DEAR}, above your approval limit]
reject_supplier_invoice: [[{supplier_invoice_id: I4}, cannot be rejected]]
post_supplier_invoice:
  - [{supplier_invoice_id: I3}, Only a matched invoice]
  - [{supplier_invoice_id: OVERTAKEN}, Another invoice for these goods]
  - [{posting_date: "2026-01-09"}, before its own date]
  - *closed
  - *future
pay_supplier_invoice:
  - [{supplier_invoice_id: I2}, Only a posted invoice]
  - [{supplier_invoice_id: MINE}, someone else must pay it]
  - [{supplier_invoice_id: MY_SUPPLIER}, someone else must pay it]
  - [{supplier_invoice_id: UNVETTED}, awaits approval]
  - [{supplier_invoice_id: DEAR}, above your approval limit]
  - [{posting_date: "2026-01-09"}, before its invoice]
  - *closed

list_journal_entries: [[{status: null}, Give entry_id]]
prepare_journal_entry: [[{credit_account: "5000"}, two different accounts], [{credit_account: "2000"}, control account], *closed]
post_journal_entry:
  - [{entry_id: J2}, already posted]
  - [{entry_id: MINE}, someone else must post it]
  - [{entry_id: DEAR}, above your approval limit]
  - [{entry_id: LATE}, not in an open period]
discard_journal_entry: [[{entry_id: J2}, already posted]]
close_period:
  - [{month: 2025-09}, already closed]
  - [{month: 2026-03}, has not ended]
  - [{month: 2025-12}, draft journal entries]
  - [{month: 2026-01}, Supplier invoices dated in 2026-01]
  - [{month: 2026-02}, have not been invoiced]
  - [{month: 2025-11}, An earlier period is still open]
reopen_period: [[{month: 2025-10}, already open], [{month: 2025-08}, A later period is closed]]
