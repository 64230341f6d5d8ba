-- One company, one currency and no tax. Stock is valued at standard cost.

CREATE TABLE user (
    user_id TEXT PRIMARY KEY,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE,
    job_title TEXT,
    role TEXT NOT NULL CHECK (
        role IN ('employee', 'manager', 'sales', 'buyer', 'warehouse', 'payables', 'accountant', 'controller')
    ),
    manager_id TEXT REFERENCES user,
    approval_limit REAL NOT NULL DEFAULT 0,
    discount_limit REAL NOT NULL DEFAULT 0,
    active BOOLEAN NOT NULL DEFAULT 1
);

CREATE TABLE role_permission (
    role TEXT NOT NULL,
    permission TEXT NOT NULL,
    PRIMARY KEY (role, permission)
);

CREATE TABLE setting (
    name TEXT PRIMARY KEY,
    value REAL NOT NULL,
    description TEXT
);

CREATE TABLE cost_centre (
    cost_centre_id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    owner_id TEXT NOT NULL REFERENCES user,
    active BOOLEAN NOT NULL DEFAULT 1
);

CREATE TABLE customer (
    customer_id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    city TEXT,
    owner_id TEXT NOT NULL REFERENCES user,
    status TEXT NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'on_hold', 'closed')),
    credit_limit REAL NOT NULL DEFAULT 0,
    payment_days INTEGER NOT NULL DEFAULT 30
);

CREATE TABLE contact (
    contact_id TEXT PRIMARY KEY,
    customer_id TEXT NOT NULL REFERENCES customer,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE,
    job_title TEXT,
    active BOOLEAN NOT NULL DEFAULT 1
);

CREATE TABLE deal (
    deal_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    customer_id TEXT NOT NULL REFERENCES customer,
    contact_id TEXT REFERENCES contact,
    owner_id TEXT NOT NULL REFERENCES user,
    stage TEXT NOT NULL DEFAULT 'lead' CHECK (stage IN ('lead', 'proposal', 'negotiation', 'won', 'lost')),
    amount REAL NOT NULL,
    close_date DATE,
    lost_reason TEXT CHECK (lost_reason IN ('price', 'competitor', 'timing', 'no_response')),
    created_at DATETIME
);

CREATE TABLE supplier (
    supplier_id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'approved', 'blocked')),
    payment_days INTEGER NOT NULL DEFAULT 30,
    bank_account TEXT NOT NULL UNIQUE,
    entered_by TEXT NOT NULL REFERENCES user
);

CREATE TABLE product (
    product_id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    supplier_id TEXT NOT NULL REFERENCES supplier,
    list_price REAL NOT NULL,
    standard_cost REAL NOT NULL,
    reorder_point INTEGER NOT NULL DEFAULT 0,
    reorder_quantity INTEGER NOT NULL DEFAULT 1,
    active BOOLEAN NOT NULL DEFAULT 1
);

CREATE TABLE warehouse (
    warehouse_id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    supervisor_id TEXT NOT NULL REFERENCES user
);

CREATE TABLE stock (
    product_id TEXT NOT NULL REFERENCES product,
    warehouse_id TEXT NOT NULL REFERENCES warehouse,
    on_hand INTEGER NOT NULL DEFAULT 0,
    reserved INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (product_id, warehouse_id),
    CHECK (reserved BETWEEN 0 AND on_hand)
);

CREATE TABLE stock_movement (
    movement_id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('opening', 'receipt', 'shipment', 'transfer', 'count')),
    product_id TEXT NOT NULL REFERENCES product,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    from_warehouse_id TEXT REFERENCES warehouse,
    to_warehouse_id TEXT REFERENCES warehouse,
    document TEXT,
    posting_date DATE NOT NULL
);

CREATE TABLE sales_order (
    sales_order_id TEXT PRIMARY KEY,
    customer_id TEXT NOT NULL REFERENCES customer,
    deal_id TEXT REFERENCES deal,
    warehouse_id TEXT NOT NULL REFERENCES warehouse,
    customer_reference TEXT,
    status TEXT NOT NULL DEFAULT 'draft' CHECK (status IN ('draft', 'confirmed', 'shipped', 'invoiced', 'cancelled')),
    total REAL NOT NULL DEFAULT 0,
    shipped_on DATE,
    entered_by TEXT NOT NULL REFERENCES user,
    created_at DATETIME
);
CREATE INDEX sales_order_by_status ON sales_order (status);

CREATE TABLE sales_order_line (
    sales_order_id TEXT NOT NULL REFERENCES sales_order,
    product_id TEXT NOT NULL REFERENCES product,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    unit_price REAL NOT NULL,
    discount_percent REAL NOT NULL DEFAULT 0,
    amount REAL NOT NULL,
    PRIMARY KEY (sales_order_id, product_id)
);

CREATE TABLE sales_invoice (
    sales_invoice_id TEXT PRIMARY KEY,
    sales_order_id TEXT NOT NULL UNIQUE REFERENCES sales_order,
    customer_id TEXT NOT NULL REFERENCES customer,
    status TEXT NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'paid')),
    total REAL NOT NULL,
    outstanding REAL NOT NULL,
    posting_date DATE NOT NULL,
    due_date DATE NOT NULL
);

CREATE TABLE requisition (
    requisition_id TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    requester_id TEXT NOT NULL REFERENCES user,
    cost_centre_id TEXT NOT NULL REFERENCES cost_centre,
    warehouse_id TEXT NOT NULL REFERENCES warehouse,
    status TEXT NOT NULL DEFAULT 'draft'
        CHECK (status IN ('draft', 'submitted', 'approved', 'rejected', 'ordered', 'cancelled')),
    total REAL NOT NULL DEFAULT 0,
    approver_id TEXT REFERENCES user,
    rejection_reason TEXT,
    created_at DATETIME
);

CREATE TABLE requisition_line (
    requisition_id TEXT NOT NULL REFERENCES requisition,
    product_id TEXT NOT NULL REFERENCES product,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    unit_price REAL NOT NULL,
    amount REAL NOT NULL,
    PRIMARY KEY (requisition_id, product_id)
);

CREATE TABLE purchase_order (
    purchase_order_id TEXT PRIMARY KEY,
    requisition_id TEXT NOT NULL REFERENCES requisition,
    supplier_id TEXT NOT NULL REFERENCES supplier,
    warehouse_id TEXT NOT NULL REFERENCES warehouse,
    buyer_id TEXT NOT NULL REFERENCES user,
    status TEXT NOT NULL DEFAULT 'draft'
        CHECK (status IN ('draft', 'issued', 'part_received', 'received', 'closed', 'cancelled')),
    total REAL NOT NULL,
    created_at DATETIME
);

CREATE TABLE purchase_order_line (
    purchase_order_id TEXT NOT NULL REFERENCES purchase_order,
    product_id TEXT NOT NULL REFERENCES product,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    unit_price REAL NOT NULL,
    received INTEGER NOT NULL DEFAULT 0,
    invoiced INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (purchase_order_id, product_id),
    CHECK (invoiced <= received AND received <= quantity)
);

CREATE TABLE goods_receipt (
    receipt_id TEXT PRIMARY KEY,
    purchase_order_id TEXT NOT NULL REFERENCES purchase_order,
    product_id TEXT NOT NULL REFERENCES product,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    delivery_note TEXT NOT NULL,
    posting_date DATE NOT NULL,
    received_by TEXT NOT NULL REFERENCES user,
    UNIQUE (purchase_order_id, product_id, delivery_note)
);

CREATE TABLE supplier_invoice (
    supplier_invoice_id TEXT PRIMARY KEY,
    supplier_id TEXT NOT NULL REFERENCES supplier,
    purchase_order_id TEXT NOT NULL REFERENCES purchase_order,
    invoice_number TEXT NOT NULL,
    invoice_date DATE NOT NULL,
    due_date DATE NOT NULL,
    total REAL NOT NULL,
    status TEXT NOT NULL DEFAULT 'entered'
        CHECK (status IN ('entered', 'matched', 'on_hold', 'posted', 'paid', 'rejected')),
    variance TEXT CHECK (variance IN ('quantity', 'price')),
    variance_accepted_by TEXT REFERENCES user,
    rejection_reason TEXT,
    posting_date DATE,
    paid_on DATE,
    entered_by TEXT NOT NULL REFERENCES user
);
CREATE INDEX supplier_invoice_by_status ON supplier_invoice (status);

CREATE TABLE supplier_invoice_line (
    supplier_invoice_id TEXT NOT NULL REFERENCES supplier_invoice,
    product_id TEXT NOT NULL REFERENCES product,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    unit_price REAL NOT NULL,
    amount REAL NOT NULL,
    PRIMARY KEY (supplier_invoice_id, product_id)
);

CREATE TABLE account (
    account_code TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL CHECK (kind IN ('asset', 'liability', 'equity', 'income', 'expense')),
    is_control BOOLEAN NOT NULL DEFAULT 0
);

CREATE TABLE period (
    month TEXT PRIMARY KEY,
    status TEXT NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'closed')),
    closed_by TEXT REFERENCES user,
    reopening_reason TEXT
);

-- One debit and one credit of the same amount, so that the ledger always balances.
CREATE TABLE journal_entry (
    entry_id TEXT PRIMARY KEY,
    debit_account TEXT NOT NULL REFERENCES account,
    credit_account TEXT NOT NULL REFERENCES account,
    amount REAL NOT NULL,
    posting_date DATE NOT NULL,
    document TEXT,
    memo TEXT,
    status TEXT NOT NULL DEFAULT 'posted' CHECK (status IN ('draft', 'posted', 'discarded')),
    prepared_by TEXT REFERENCES user,
    approved_by TEXT REFERENCES user
);
CREATE INDEX journal_entry_by_status ON journal_entry (status);
CREATE INDEX journal_entry_by_document ON journal_entry (document);

CREATE TABLE notification (
    notification_id TEXT PRIMARY KEY,
    recipient_id TEXT NOT NULL REFERENCES user,
    kind TEXT NOT NULL CHECK (kind IN ('approval_request', 'decision', 'handover', 'exception')),
    document TEXT NOT NULL,
    message TEXT,
    sender_id TEXT NOT NULL REFERENCES user,
    created_at DATETIME
);

CREATE TABLE audit_entry (
    audit_entry_id INTEGER PRIMARY KEY,
    created_at DATETIME,
    user_id TEXT NOT NULL REFERENCES user,
    tool TEXT NOT NULL,
    table_name TEXT NOT NULL,
    row_key TEXT NOT NULL,
    operation TEXT NOT NULL CHECK (operation IN ('create', 'set', 'delete')),
    changes TEXT
);
