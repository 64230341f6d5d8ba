-- The tables and columns of EnterpriseOps-Gym's customer service domain.
-- Names and numbers are kept unique by the tools, so that a seed may hold namesakes.

CREATE TABLE location (
    location_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    plot_no TEXT,
    street TEXT,
    city TEXT NOT NULL CHECK (city IN ('new_york', 'london', 'mumbai', 'tokyo', 'sydney')),
    country TEXT NOT NULL CHECK (country IN ('usa', 'uk', 'india', 'japan', 'australia')),
    active BOOLEAN NOT NULL DEFAULT 1,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);

CREATE TABLE user (
    user_id INTEGER PRIMARY KEY AUTOINCREMENT,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    email TEXT NOT NULL,
    phone TEXT,
    role TEXT NOT NULL CHECK (role IN ('admin', 'agent', 'manager', 'customer')),
    location_id INTEGER REFERENCES location,
    active BOOLEAN NOT NULL DEFAULT 1,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);
CREATE INDEX user_by_email ON user (email);

CREATE TABLE user_group (
    group_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    type TEXT NOT NULL CHECK (type IN ('support', 'backoffice', 'field', 'vendor')),
    active BOOLEAN NOT NULL DEFAULT 1,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);
CREATE INDEX group_by_name ON user_group (name);

CREATE TABLE user_group_member (
    member_id INTEGER PRIMARY KEY AUTOINCREMENT,
    group_id INTEGER NOT NULL REFERENCES user_group,
    user_id INTEGER NOT NULL REFERENCES user,
    sys_created_on DATETIME
);

CREATE TABLE account (
    account_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    account_type TEXT NOT NULL DEFAULT 'customer' CHECK (account_type IN ('customer', 'partner', 'internal')),
    email_domain TEXT,
    active BOOLEAN NOT NULL DEFAULT 1,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);
CREATE INDEX account_by_name ON account (name);

CREATE TABLE contact (
    contact_id INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES account,
    portal_user_id INTEGER NOT NULL REFERENCES user,
    active BOOLEAN NOT NULL DEFAULT 1,
    is_primary BOOLEAN NOT NULL DEFAULT 0,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);

CREATE TABLE product (
    product_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    category TEXT NOT NULL CHECK (category IN ('software', 'hardware', 'service')),
    product_price INTEGER,
    lifecycle_state TEXT NOT NULL CHECK (lifecycle_state IN ('active', 'retired')),
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);
CREATE INDEX product_by_name ON product (name);

CREATE TABLE installed_product (
    installed_product_id INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES account,
    product_id INTEGER NOT NULL REFERENCES product,
    location_id INTEGER REFERENCES location,
    serial_number TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'in_use' CHECK (status IN ('in_use', 'in_stock', 'repair', 'retired')),
    warranty_end DATE,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);
CREATE INDEX installed_product_by_serial ON installed_product (serial_number);

CREATE TABLE contract (
    contract_id INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES account,
    contract_type TEXT NOT NULL DEFAULT 'support' CHECK (contract_type IN ('support', 'warranty', 'subscription')),
    status TEXT NOT NULL DEFAULT 'active' CHECK (status IN ('draft', 'active', 'suspended', 'expired')),
    contract_price INTEGER,
    start_date DATE NOT NULL,
    end_date DATE NOT NULL,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);

CREATE TABLE entitlement (
    entitlement_id INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES account,
    product_id INTEGER REFERENCES product,
    contract_id INTEGER REFERENCES contract,
    support_level TEXT NOT NULL DEFAULT 'standard' CHECK (support_level IN ('standard', 'premium', 'enterprise')),
    coverage_hours TEXT NOT NULL DEFAULT 'h8x5' CHECK (coverage_hours IN ('h8x5', 'h12x6', 'h24x7')),
    max_cases_per_month INTEGER DEFAULT 0,
    active BOOLEAN NOT NULL DEFAULT 1,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);

CREATE TABLE sla_definition (
    sla_def_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    metric TEXT NOT NULL CHECK (metric IN ('response', 'resolution')),
    target_mins INTEGER NOT NULL,
    pause_on_pending BOOLEAN NOT NULL DEFAULT 1,
    applies_to_priority TEXT CHECK (applies_to_priority IN ('critical', 'high', 'moderate', 'low')),
    active BOOLEAN NOT NULL DEFAULT 1,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);
CREATE INDEX sla_definition_by_name ON sla_definition (name);

CREATE TABLE customer_case (
    case_id INTEGER PRIMARY KEY AUTOINCREMENT,
    number TEXT NOT NULL,
    account_id INTEGER NOT NULL REFERENCES account,
    contact_id INTEGER NOT NULL REFERENCES contact,
    product_id INTEGER REFERENCES product,
    installed_product_id INTEGER REFERENCES installed_product,
    channel TEXT NOT NULL DEFAULT 'web'
        CHECK (channel IN ('web', 'email', 'phone', 'chat', 'social', 'alert', 'community')),
    priority TEXT NOT NULL DEFAULT 'moderate' CHECK (priority IN ('critical', 'high', 'moderate', 'low')),
    state TEXT NOT NULL DEFAULT 'new'
        CHECK (state IN ('new', 'in_progress', 'pending', 'resolved', 'closed', 'canceled')),
    short_description TEXT NOT NULL,
    assignment_group_id INTEGER REFERENCES user_group,
    assigned_to INTEGER REFERENCES user,
    escalation BOOLEAN NOT NULL DEFAULT 0,
    escalation_reason TEXT CHECK (escalation_reason IN ('urgency', 'vip', 'impact', 'breach_risk', 'customer_request')),
    reopen_count INTEGER NOT NULL DEFAULT 0,
    sys_created_on DATETIME,
    sys_updated_on DATETIME,
    closed_on DATETIME
);
CREATE INDEX case_by_number ON customer_case (number);

CREATE TABLE case_sla (
    case_sla_id INTEGER PRIMARY KEY AUTOINCREMENT,
    case_id INTEGER NOT NULL REFERENCES customer_case,
    sla_def_id INTEGER NOT NULL REFERENCES sla_definition,
    stage TEXT NOT NULL DEFAULT 'in_progress' CHECK (stage IN ('in_progress', 'paused', 'completed', 'canceled')),
    start_time DATETIME NOT NULL,
    breach_time DATETIME,
    has_breached BOOLEAN NOT NULL DEFAULT 0,
    completed_time DATETIME
);

CREATE TABLE interaction (
    interaction_id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL CHECK (channel IN ('web', 'email', 'phone', 'chat', 'social', 'alert', 'community')),
    account_id INTEGER REFERENCES account,
    contact_id INTEGER REFERENCES contact,
    case_id INTEGER REFERENCES customer_case,
    interacted_user INTEGER REFERENCES user,
    status TEXT NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'handled', 'closed')),
    started_at DATETIME,
    ended_at DATETIME,
    sys_created_on DATETIME
);

CREATE TABLE knowledge (
    knowledge_id INTEGER PRIMARY KEY AUTOINCREMENT,
    kb_number TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT,
    state TEXT NOT NULL DEFAULT 'published' CHECK (state IN ('draft', 'published', 'retired')),
    visibility TEXT NOT NULL DEFAULT 'internal' CHECK (visibility IN ('internal', 'external')),
    product_id INTEGER REFERENCES product,
    owner_id INTEGER REFERENCES user,
    sys_created_on DATETIME,
    sys_updated_on DATETIME
);
CREATE INDEX knowledge_by_number ON knowledge (kb_number);

CREATE TABLE case_knowledge (
    case_kb_id INTEGER PRIMARY KEY AUTOINCREMENT,
    case_id INTEGER NOT NULL REFERENCES customer_case,
    knowledge_id INTEGER NOT NULL REFERENCES knowledge,
    used_as TEXT NOT NULL DEFAULT 'suggested' CHECK (used_as IN ('suggested', 'applied', 'resolution'))
);

CREATE TABLE notification (
    notification_id INTEGER PRIMARY KEY AUTOINCREMENT,
    case_id INTEGER NOT NULL REFERENCES customer_case,
    knowledge_id INTEGER REFERENCES knowledge,
    email TEXT NOT NULL,
    type TEXT NOT NULL DEFAULT 'other'
        CHECK (type IN ('report', 'update', 'alert', 'reminder', 'solution_proposal', 'next_steps', 'other')),
    status TEXT CHECK (status IN ('success', 'failed')),
    sys_created_on DATETIME
);
