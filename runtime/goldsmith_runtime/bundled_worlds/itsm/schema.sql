-- IT service management. Table and column names are those of EnterpriseOps-Gym, which published verifiers rely on.
-- Names and numbers are not UNIQUE here: published seeds repeat them, so the tools guard them instead.
-- The engine indexes every reference; the indexes below are for the other columns that tools look rows up by.

CREATE TABLE organization (
    org_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    active BOOLEAN NOT NULL DEFAULT TRUE,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE role (
    role_id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE permission (
    perm_id TEXT PRIMARY KEY,
    resource TEXT NOT NULL,
    action TEXT NOT NULL
);

CREATE TABLE role_permission (
    role_id TEXT NOT NULL REFERENCES role,
    perm_id TEXT NOT NULL REFERENCES permission,
    PRIMARY KEY (role_id, perm_id)
);

CREATE TABLE location (
    location_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    org_id TEXT NOT NULL REFERENCES organization,
    plot_no TEXT,
    street TEXT,
    city TEXT NOT NULL,
    state TEXT,
    country TEXT NOT NULL,
    active BOOLEAN NOT NULL DEFAULT TRUE,
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX location_by_name ON location (name);

CREATE TABLE users (
    user_id TEXT PRIMARY KEY,
    user_name TEXT NOT NULL,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    email TEXT NOT NULL,
    phone TEXT NOT NULL,
    role TEXT NOT NULL REFERENCES role (name) CHECK (role IN ('admin', 'manager', 'agent', 'reporter')),
    active BOOLEAN NOT NULL DEFAULT TRUE,
    static_token TEXT NOT NULL,
    org_id TEXT NOT NULL REFERENCES organization,
    location_id TEXT REFERENCES location,
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX users_by_email ON users (email);
CREATE INDEX users_by_phone ON users (phone);
CREATE INDEX users_by_user_name ON users (user_name);
CREATE INDEX users_by_name ON users (first_name, last_name);
CREATE INDEX users_by_static_token ON users (static_token);

CREATE TABLE user_role (
    user_id TEXT NOT NULL REFERENCES users,
    role_id TEXT NOT NULL REFERENCES role,
    org_id TEXT NOT NULL REFERENCES organization,
    PRIMARY KEY (user_id, role_id, org_id)
);

CREATE TABLE user_group (
    group_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    type TEXT NOT NULL
        CHECK (type IN ('IT Support', 'Service Desk', 'Field Support Technicians', 'Infrastructure Problem Team')),
    active BOOLEAN NOT NULL DEFAULT TRUE,
    email TEXT,
    description TEXT,
    manager_id TEXT NOT NULL REFERENCES users,
    org_id TEXT NOT NULL REFERENCES organization,
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX user_group_by_name ON user_group (name);
CREATE INDEX user_group_by_email ON user_group (email);

CREATE TABLE user_group_member (
    member_id TEXT PRIMARY KEY,
    group_id TEXT NOT NULL REFERENCES user_group,
    user_id TEXT NOT NULL REFERENCES users,
    org_id TEXT NOT NULL REFERENCES organization,
    created_on DATETIME,
    updated_on DATETIME,
    UNIQUE (group_id, user_id)
);

CREATE TABLE service (
    service_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    owned_by TEXT NOT NULL REFERENCES users,
    org_id TEXT NOT NULL REFERENCES organization,
    used_for TEXT NOT NULL DEFAULT 'production' CHECK (used_for IN ('production', 'QA', 'test', 'development')),
    status TEXT NOT NULL DEFAULT 'operational'
        CHECK (status IN ('operational', 'non-operational', 'repair_in_progress', 'ready', 'retired')),
    service_classification TEXT NOT NULL DEFAULT 'business'
        CHECK (service_classification IN ('business', 'technology-management', 'application')),
    business_criticality TEXT NOT NULL DEFAULT 'critical'
        CHECK (business_criticality IN ('critical', 'somewhat-critical', 'less-critical', 'not-critical')),
    description TEXT,
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX service_by_name ON service (name);

CREATE TABLE service_offering (
    service_offering_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    short_description TEXT NOT NULL,
    owned_by TEXT NOT NULL REFERENCES users,
    business_service TEXT NOT NULL REFERENCES service,
    org_id TEXT NOT NULL REFERENCES organization,
    used_for TEXT NOT NULL DEFAULT 'production' CHECK (used_for IN ('production', 'QA', 'test', 'development')),
    status TEXT NOT NULL DEFAULT 'operational'
        CHECK (status IN ('operational', 'non-operational', 'repair_in_progress', 'ready', 'retired')),
    service_classification TEXT NOT NULL DEFAULT 'business'
        CHECK (service_classification IN ('business', 'technology-management', 'application')),
    business_criticality TEXT NOT NULL DEFAULT 'critical'
        CHECK (business_criticality IN ('critical', 'somewhat-critical', 'less-critical', 'not-critical')),
    description TEXT,
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX service_offering_by_name ON service_offering (name);

CREATE TABLE configuration_item (
    configuration_item_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    serial_number TEXT NOT NULL,
    owner_id TEXT NOT NULL REFERENCES users,
    location_id TEXT REFERENCES location,
    org_id TEXT NOT NULL REFERENCES organization,
    status TEXT NOT NULL DEFAULT 'in_use'
        CHECK (status IN ('in_use', 'in_stock', 'maintenance', 'retired', 'disposed')),
    cost REAL,
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX configuration_item_by_name ON configuration_item (name);
CREATE INDEX configuration_item_by_serial_number ON configuration_item (serial_number);

CREATE TABLE incident_template (
    incident_template_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    active BOOLEAN DEFAULT TRUE,
    caller_id TEXT NOT NULL REFERENCES users,
    channel TEXT CHECK (channel IN ('self-service', 'phone', 'email', 'chat', 'walk-in', 'virtual-agent')),
    short_description TEXT NOT NULL,
    category TEXT
        CHECK (category IN ('inquiry-help', 'software', 'hardware', 'database', 'password-reset', 'network')),
    impact TEXT NOT NULL DEFAULT 'low' CHECK (impact IN ('high', 'medium', 'low')),
    urgency TEXT NOT NULL DEFAULT 'low' CHECK (urgency IN ('high', 'medium', 'low')),
    priority TEXT NOT NULL DEFAULT 'planning' CHECK (priority IN ('critical', 'high', 'moderate', 'low', 'planning')),
    configuration_item TEXT REFERENCES configuration_item,
    service TEXT REFERENCES service,
    service_offering TEXT REFERENCES service_offering,
    org_id TEXT NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME
);
CREATE INDEX incident_template_by_name ON incident_template (name);

CREATE TABLE incident (
    incident_id TEXT PRIMARY KEY,
    number TEXT NOT NULL,
    short_description TEXT NOT NULL,
    caller_id TEXT NOT NULL REFERENCES users,
    service TEXT REFERENCES service,
    service_offering TEXT REFERENCES service_offering,
    configuration_item TEXT REFERENCES configuration_item,
    assigned_to TEXT REFERENCES users,
    assignment_group TEXT REFERENCES user_group,
    resolved_by TEXT REFERENCES users,
    problem TEXT REFERENCES problem,
    change_request TEXT REFERENCES change,
    caused_by_change TEXT REFERENCES change,
    incident_template TEXT REFERENCES incident_template,
    parent_incident TEXT REFERENCES incident,
    org_id TEXT NOT NULL REFERENCES organization,
    channel TEXT CHECK (channel IN ('self-service', 'phone', 'email', 'chat', 'walk-in', 'virtual-agent', 'web')),
    contact_type TEXT,
    status TEXT NOT NULL DEFAULT 'new'
        CHECK (status IN ('new', 'in_progress', 'on_hold', 'resolved', 'closed', 'canceled')),
    category TEXT NOT NULL DEFAULT 'inquiry-help'
        CHECK (category IN ('inquiry-help', 'software', 'hardware', 'database', 'password-reset', 'network')),
    description TEXT,
    worknotes TEXT,
    resolution_notes TEXT,
    close_notes TEXT,
    impact TEXT NOT NULL DEFAULT 'low' CHECK (impact IN ('high', 'medium', 'low')),
    urgency TEXT NOT NULL DEFAULT 'low' CHECK (urgency IN ('high', 'medium', 'low')),
    priority TEXT NOT NULL DEFAULT 'planning' CHECK (priority IN ('critical', 'high', 'moderate', 'low', 'planning')),
    resolution_code TEXT CHECK (resolution_code IN (
        'Duplicate', 'Known Error', 'No resolution provided', 'Resolved By Caller', 'Resolved By Problem',
        'Resolved By Change', 'Solution Provided', 'Workaround Provided', 'User error'
    )),
    on_hold_reason TEXT CHECK (on_hold_reason IN ('Awaiting Caller', 'Awaiting Change', 'Awaiting Problem')),
    resolved DATETIME,
    created_at DATETIME,
    updated_at DATETIME,
    service_display TEXT,
    service_offering_display TEXT,
    configuration_item_display TEXT,
    assigned_to_display TEXT,
    assignment_group_display TEXT,
    parent_incident_display TEXT,
    problem_display TEXT,
    change_request_display TEXT,
    incident_template_display TEXT
);
CREATE INDEX incident_by_number ON incident (number);

CREATE TABLE child_incident (
    child_incident_mapping_id TEXT PRIMARY KEY,
    parent_incident TEXT NOT NULL REFERENCES incident,
    child_incident TEXT NOT NULL REFERENCES incident,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE problem (
    problem_id TEXT PRIMARY KEY,
    number TEXT NOT NULL,
    problem_statement TEXT NOT NULL,
    short_description TEXT,
    opened_by TEXT NOT NULL REFERENCES users,
    service TEXT REFERENCES service,
    service_offering TEXT REFERENCES service_offering,
    configuration_item TEXT REFERENCES configuration_item,
    assigned_to TEXT REFERENCES users,
    assignment_group TEXT REFERENCES user_group,
    original_task TEXT REFERENCES incident,
    org_id TEXT NOT NULL REFERENCES organization,
    status TEXT NOT NULL DEFAULT 'new'
        CHECK (status IN ('new', 'assess', 'root_cause', 'fix_in_progress', 'resolved', 'closed')),
    category TEXT CHECK (category IN ('network', 'software', 'hardware', 'database')),
    worknotes TEXT,
    workaround TEXT,
    fix_notes TEXT,
    impact TEXT NOT NULL DEFAULT 'low' CHECK (impact IN ('high', 'medium', 'low')),
    urgency TEXT NOT NULL DEFAULT 'low' CHECK (urgency IN ('high', 'medium', 'low')),
    priority TEXT NOT NULL DEFAULT 'planning' CHECK (priority IN ('critical', 'high', 'moderate', 'low', 'planning')),
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX problem_by_number ON problem (number);

CREATE TABLE change (
    change_id TEXT PRIMARY KEY,
    number TEXT NOT NULL,
    short_description TEXT NOT NULL,
    requested_by TEXT NOT NULL REFERENCES users,
    service TEXT REFERENCES service,
    service_offering TEXT REFERENCES service_offering,
    configuration_item TEXT REFERENCES configuration_item,
    assigned_to TEXT REFERENCES users,
    assignment_group TEXT REFERENCES user_group,
    org_id TEXT NOT NULL REFERENCES organization,
    status TEXT NOT NULL DEFAULT 'new'
        CHECK (status IN ('new', 'assess', 'authorize', 'scheduled', 'implement', 'review', 'closed', 'canceled')),
    category TEXT NOT NULL DEFAULT 'other' CHECK (category IN (
        'network', 'software', 'hardware', 'documentation', 'system_software', 'application_software', 'service',
        'telecom', 'other'
    )),
    description TEXT,
    implementation_plan TEXT,
    testing_plan TEXT,
    close_notes TEXT,
    cab_required BOOLEAN DEFAULT FALSE,
    impact TEXT NOT NULL DEFAULT 'low' CHECK (impact IN ('high', 'medium', 'low')),
    priority TEXT NOT NULL DEFAULT 'low' CHECK (priority IN ('critical', 'high', 'moderate', 'low')),
    risk TEXT NOT NULL DEFAULT 'low' CHECK (risk IN ('high', 'medium', 'low')),
    close_code TEXT CHECK (close_code IN ('successful', 'successful_with_issues', 'unsuccessful')),
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX change_by_number ON change (number);

CREATE TABLE change_request_mapping (
    change_request_mapping_id TEXT PRIMARY KEY,
    change_id TEXT NOT NULL REFERENCES change,
    incident_id TEXT REFERENCES incident,
    problem_id TEXT REFERENCES problem,
    org_id TEXT NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE knowledge (
    knowledge_id TEXT PRIMARY KEY,
    kb_number TEXT NOT NULL,
    title TEXT NOT NULL,
    short_description TEXT,
    body TEXT,
    state TEXT NOT NULL DEFAULT 'published' CHECK (state IN ('draft', 'review', 'published', 'retired')),
    visibility TEXT NOT NULL DEFAULT 'internal' CHECK (visibility IN ('internal', 'external')),
    owner_id TEXT REFERENCES users,
    org_id TEXT NOT NULL REFERENCES organization,
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX knowledge_by_kb_number ON knowledge (kb_number);
CREATE INDEX knowledge_by_title ON knowledge (title);

CREATE TABLE incident_knowledge (
    incident_kb_id TEXT PRIMARY KEY,
    incident_id TEXT NOT NULL REFERENCES incident,
    knowledge_id TEXT NOT NULL REFERENCES knowledge,
    org_id TEXT NOT NULL REFERENCES organization,
    used_as TEXT NOT NULL DEFAULT 'suggested' CHECK (used_as IN ('suggested', 'applied', 'resolution')),
    created_on DATETIME,
    updated_on DATETIME
);

CREATE TABLE incident_affected_cis (
    incident_affected_cis_id TEXT PRIMARY KEY,
    configuration_item TEXT NOT NULL REFERENCES configuration_item,
    incident_id TEXT NOT NULL REFERENCES incident,
    org_id TEXT NOT NULL REFERENCES organization,
    created_on DATETIME,
    updated_on DATETIME
);

CREATE TABLE sla_definition (
    sla_def_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    metric TEXT NOT NULL CHECK (metric IN ('response', 'resolution')),
    target_mins INTEGER NOT NULL,
    pause_on_pending BOOLEAN NOT NULL DEFAULT FALSE,
    applies_to_priority TEXT CHECK (applies_to_priority IN ('critical', 'high', 'moderate', 'low')),
    active BOOLEAN NOT NULL DEFAULT TRUE,
    schedule TEXT,
    org_id TEXT NOT NULL REFERENCES organization,
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX sla_definition_by_name ON sla_definition (name);

CREATE TABLE incident_sla (
    incident_sla_id TEXT PRIMARY KEY,
    incident_id TEXT NOT NULL REFERENCES incident,
    sla_def_id TEXT NOT NULL REFERENCES sla_definition,
    org_id TEXT NOT NULL REFERENCES organization,
    stage TEXT NOT NULL DEFAULT 'in_progress'
        CHECK (stage IN ('in_progress', 'paused', 'completed', 'cancelled', 'breached')),
    has_breached BOOLEAN NOT NULL DEFAULT FALSE,
    start_time DATETIME NOT NULL,
    breach_time DATETIME,
    completed_time DATETIME,
    created_on DATETIME,
    updated_on DATETIME
);

CREATE TABLE notification (
    notification_id TEXT PRIMARY KEY,
    incident_id TEXT NOT NULL REFERENCES incident,
    org_id TEXT NOT NULL REFERENCES organization,
    email TEXT NOT NULL,
    subject TEXT,
    message TEXT,
    type TEXT DEFAULT 'other' CHECK (type IN ('alert', 'update', 'reminder', 'report', 'solution_proposal', 'other')),
    status TEXT DEFAULT 'queued' CHECK (status IN ('queued', 'sent', 'delivered', 'opened', 'failed')),
    created_on DATETIME,
    updated_on DATETIME
);
CREATE INDEX notification_by_email ON notification (email);
