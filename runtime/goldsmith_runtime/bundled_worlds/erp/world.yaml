name: erp
title: Finance and operations
description: >-
  A wholesaler's ERP system: customers and deals, sales orders, stock, purchasing from requisition to payment, and the
  general ledger with its month-end close.
users: user
audit_trail: audit_entry

# What the acting user may change. Everyone may read, raise a requisition and send a notification.
permissions: SELECT permission FROM role_permission WHERE role = $user.role AND $user.active

# These hold for a column of that name in any table.
columns:
  created_at: {label: Created, stamp: created}
  payment_days: {label: Payment terms in days}
  document: {label: Source document}
  rejection_reason: {label: Reason for rejection, compare: prose}

tables:
  user:
    title: [first_name, last_name]
    columns:
      user_id: {pattern: "USR-{:03}"}
      discount_limit: {label: Discount limit in per cent}

  role_permission:
    title: [role, permission]

  setting:
    label: Control setting
    title: [name]

  cost_centre:
    title: [name]
    columns:
      cost_centre_id: {pattern: "CC-{:02}"}
      owner_id: {label: Budget holder}

  customer:
    title: [name]
    columns:
      customer_id: {pattern: "CUS-{:03}"}
      owner_id: {label: Account manager}

  contact:
    title: [first_name, last_name]
    columns:
      contact_id: {pattern: "CON-{:03}"}

  deal:
    title: [name]
    columns:
      deal_id: {pattern: "DEAL-{:03}"}
      name: {compare: prose}
      amount: {label: Value}
      lost_reason: {label: Reason lost, only_while: {stage: lost}}
      stage: {irreversible: [won, lost]}

  supplier:
    title: [name]
    columns:
      supplier_id: {pattern: "SUP-{:03}"}
      entered_by: {label: Bank account entered by}
      status: {irreversible: [approved]}

  product:
    title: [name]
    columns:
      product_id: {pattern: "PRD-{:03}"}
      supplier_id: {label: Preferred supplier}

  warehouse:
    title: [name]
    columns:
      warehouse_id: {pattern: "WH-{:02}"}

  stock:
    label: Stock level
    title: [product_id, warehouse_id]
    columns:
      on_hand: {label: Quantity on hand}
      reserved: {label: Quantity reserved}

  stock_movement:
    title: [kind, product_id]
    irreversible: true

  sales_order:
    title: [sales_order_id, customer_id]
    columns:
      sales_order_id: {pattern: "SO-{:04}"}
      warehouse_id: {label: Ships from}
      customer_reference: {label: Customer's order number}
      status: {irreversible: [shipped, invoiced, cancelled]}

  sales_order_line:
    title: [sales_order_id, product_id]
    columns:
      unit_price: {label: List price}
      discount_percent: {label: Discount in per cent}
      amount: {label: Net amount}

  sales_invoice:
    title: [sales_invoice_id, customer_id]
    columns:
      sales_invoice_id: {pattern: "SI-{:04}"}
      outstanding: {label: Amount outstanding}

  requisition:
    title: [requisition_id, requester_id]
    columns:
      requisition_id: {pattern: "REQ-{:04}"}
      purpose: {compare: prose}
      warehouse_id: {label: Deliver to}
      status: {irreversible: [approved, rejected, cancelled]}

  requisition_line:
    title: [requisition_id, product_id]

  purchase_order:
    title: [purchase_order_id, supplier_id]
    columns:
      purchase_order_id: {pattern: "PO-{:04}"}
      warehouse_id: {label: Deliver to}
      status: {irreversible: [issued, closed, cancelled]}

  purchase_order_line:
    title: [purchase_order_id, product_id]
    columns:
      quantity: {label: Quantity ordered}
      received: {label: Quantity received}
      invoiced: {label: Quantity invoiced}

  goods_receipt:
    title: [receipt_id, product_id]
    irreversible: true
    columns:
      receipt_id: {pattern: "GR-{:04}"}
      delivery_note: {label: Delivery note number}

  supplier_invoice:
    title: [invoice_number, supplier_id]
    columns:
      supplier_invoice_id: {pattern: "PI-{:04}"}
      invoice_number: {label: Supplier's invoice number}
      variance: {label: Match variance}
      status: {irreversible: [posted, paid, rejected]}

  supplier_invoice_line:
    title: [supplier_invoice_id, product_id]

  account:
    label: Ledger account
    title: [account_code, name]
    columns:
      is_control: {label: Control account}

  period:
    label: Accounting period
    title: [month]
    columns:
      reopening_reason: {label: Reason for reopening, compare: prose}

  journal_entry:
    plural: Journal entries
    title: [entry_id, debit_account]
    columns:
      entry_id: {pattern: "JE-{:04}"}
      memo: {compare: prose}
      status: {irreversible: [posted, discarded]}

  notification:
    title: [recipient_id, document]
    irreversible: true
    columns:
      notification_id: {pattern: "NTF-{:04}"}
      document: {label: About}
      message: {compare: prose}

  audit_entry:
    plural: Audit trail
    title: [tool, row_key]
    columns:
      created_at: {label: Time}
      tool: {label: Action}
      table_name: {label: Kind of record}
      row_key: {label: Record}
      changes: {label: Old and new values, json: true}
