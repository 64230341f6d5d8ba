-- The tables and columns of EnterpriseOps-Gym's human resources domain.

CREATE TABLE organization (
    org_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    active BOOLEAN NOT NULL DEFAULT 1,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE role (
    role_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE permission (
    perm_id INTEGER PRIMARY KEY AUTOINCREMENT,
    resource TEXT NOT NULL,
    action TEXT NOT NULL CHECK (action IN ('read', 'crud')),
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (resource, action)
);

CREATE TABLE role_permission (
    role_id INTEGER NOT NULL REFERENCES role,
    perm_id INTEGER NOT NULL REFERENCES permission,
    created_at DATETIME,
    updated_at DATETIME,
    PRIMARY KEY (role_id, perm_id)
);

CREATE TABLE user (
    user_id INTEGER PRIMARY KEY AUTOINCREMENT,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    email TEXT NOT NULL,
    phone TEXT,
    role TEXT NOT NULL REFERENCES role (name) CHECK (role IN ('admin', 'agent', 'manager', 'employee')),
    active BOOLEAN NOT NULL DEFAULT 1,
    org_id INTEGER NOT NULL REFERENCES organization,
    static_token TEXT,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (email, org_id)
);
CREATE INDEX user_by_name ON user (last_name, first_name);

CREATE TABLE user_role (
    user_id INTEGER NOT NULL REFERENCES user,
    role_id INTEGER NOT NULL REFERENCES role,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    PRIMARY KEY (user_id, role_id, org_id)
);

CREATE TABLE user_group (
    group_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    type TEXT NOT NULL
        CHECK (type IN ('IT Support', 'Service Desk', 'Field Support Technicians', 'Infrastructure Problem Team')),
    active BOOLEAN NOT NULL DEFAULT 1,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (name, org_id)
);

CREATE TABLE user_group_member (
    member_id INTEGER PRIMARY KEY AUTOINCREMENT,
    group_id INTEGER NOT NULL REFERENCES user_group,
    user_id INTEGER NOT NULL REFERENCES user,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (group_id, user_id, org_id)
);

CREATE TABLE hr_profile (
    hr_profile_id INTEGER PRIMARY KEY AUTOINCREMENT,
    number TEXT NOT NULL,
    gender TEXT CHECK (gender IN ('Male', 'Female', 'Other')),
    user_id INTEGER NOT NULL REFERENCES user,
    personal_email TEXT NOT NULL,
    marital_status TEXT CHECK (marital_status IN ('Single', 'Married', 'Divorced')),
    type TEXT CHECK (type IN ('full-time', 'part-time', 'contractor')),
    dob DATETIME,
    nationality TEXT CHECK (nationality IN ('US', 'GB', 'CA', 'IN', 'DE', 'FR', 'JP', 'CN', 'AU', 'BR')),
    employment_start_date DATETIME,
    employment_end_date DATETIME,
    manager INTEGER REFERENCES hr_profile,
    location_type TEXT CHECK (location_type IN ('Hotdesk', 'Office Based', 'Remote')),
    national_tax_id TEXT NOT NULL,
    position TEXT
        CHECK (position IN ('Software Engineer', 'QA', 'Manager', 'HR', 'IT Support', 'Administration', 'Sales')),
    created_at DATETIME,
    updated_at DATETIME,
    org_id INTEGER NOT NULL REFERENCES organization,
    UNIQUE (number, org_id),
    UNIQUE (user_id, org_id),
    UNIQUE (personal_email, org_id),
    UNIQUE (national_tax_id, org_id)
);

CREATE TABLE topic_category (
    topic_category_id INTEGER PRIMARY KEY AUTOINCREMENT,
    active BOOLEAN NOT NULL DEFAULT 1,
    name TEXT NOT NULL,
    coe_type TEXT NOT NULL
        CHECK (coe_type IN ('HRIT', 'Payroll', 'Talent Management', 'Total Rewards', 'Workforce Administration')),
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (name, org_id)
);

CREATE TABLE topic_detail (
    topic_detail_id INTEGER PRIMARY KEY AUTOINCREMENT,
    active BOOLEAN NOT NULL DEFAULT 1,
    name TEXT NOT NULL,
    topic_category INTEGER REFERENCES topic_category,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (name, org_id)
);

CREATE TABLE service_template (
    service_template_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    change_request_values TEXT NOT NULL,
    active BOOLEAN NOT NULL DEFAULT 1,
    coe_type TEXT NOT NULL
        CHECK (coe_type IN ('HRIT', 'Payroll', 'Talent Management', 'Total Rewards', 'Workforce Administration')),
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (name, org_id)
);

CREATE TABLE hr_criteria (
    hr_criteria_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    type TEXT NOT NULL CHECK (type IN ('case_visibility', 'approval')),
    active BOOLEAN NOT NULL DEFAULT 1,
    user_group INTEGER REFERENCES user_group,
    users TEXT,
    created_at DATETIME,
    updated_at DATETIME,
    org_id INTEGER NOT NULL REFERENCES organization,
    UNIQUE (name, org_id)
);

CREATE TABLE hr_service (
    hr_service_id INTEGER PRIMARY KEY AUTOINCREMENT,
    service_name TEXT NOT NULL,
    fulfillment_type TEXT NOT NULL
        CHECK (fulfillment_type IN ('manual', 'service_activity', 'workflow', 'lifecycle event', 'advanced', 'flow')),
    topic_detail INTEGER REFERENCES topic_detail,
    service_template INTEGER REFERENCES service_template,
    hr_criteria INTEGER REFERENCES hr_criteria,
    active BOOLEAN NOT NULL DEFAULT 1,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (service_name, org_id)
);

CREATE TABLE skill (
    skill_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    active BOOLEAN NOT NULL DEFAULT 1,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (name, org_id)
);

CREATE TABLE user_skill (
    user_skill_id INTEGER PRIMARY KEY AUTOINCREMENT,
    skill INTEGER NOT NULL REFERENCES skill,
    user INTEGER NOT NULL REFERENCES user,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (skill, user, org_id)
);

CREATE TABLE hr_case (
    hr_case_id INTEGER PRIMARY KEY AUTOINCREMENT,
    number TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'draft' CHECK (status IN (
        'draft', 'ready', 'awaiting_approval', 'work_in_progress', 'closed_complete',
        'closed_incomplete', 'awaiting_acceptance', 'suspended', 'cancelled'
    )),
    hr_service INTEGER REFERENCES hr_service,
    opened_for INTEGER REFERENCES hr_profile,
    opened_by INTEGER REFERENCES hr_profile,
    priority TEXT NOT NULL DEFAULT 'planning' CHECK (priority IN ('critical', 'high', 'moderate', 'low', 'planning')),
    source TEXT CHECK (source IN ('self-service', 'phone', 'email', 'chat', 'walk-in', 'virtual-agent')),
    assigned_to INTEGER REFERENCES user,
    assignment_group INTEGER REFERENCES user_group,
    short_description TEXT NOT NULL,
    worknotes TEXT,
    skills TEXT,
    approval_criteria INTEGER REFERENCES hr_criteria,
    coe_type TEXT NOT NULL
        CHECK (coe_type IN ('HRIT', 'Payroll', 'Talent Management', 'Total Rewards', 'Workforce Administration')),
    approver INTEGER REFERENCES user,
    request_status TEXT CHECK (request_status IN ('approved', 'rejected', 'requested')),
    account_number TEXT,
    account_type TEXT CHECK (account_type IN ('checking', 'savings', 'other')),
    created_at DATETIME,
    updated_at DATETIME,
    org_id INTEGER NOT NULL REFERENCES organization,
    UNIQUE (number, org_id)
);

CREATE TABLE hr_case_task (
    hr_case_task_id INTEGER PRIMARY KEY AUTOINCREMENT,
    number TEXT NOT NULL,
    status TEXT NOT NULL
        CHECK (status IN ('draft', 'ready', 'work_in_progress', 'closed_complete', 'closed_incomplete', 'cancelled')),
    assigned_to INTEGER REFERENCES user,
    assignment_group INTEGER REFERENCES user_group,
    short_description TEXT NOT NULL,
    task_type TEXT CHECK (task_type IN ('checklist', 'survey', 'hr service', 'mark when complete', 'url')),
    hr_service INTEGER REFERENCES hr_service,
    external_url TEXT,
    worknotes TEXT,
    active BOOLEAN NOT NULL DEFAULT 1,
    parent_case INTEGER REFERENCES hr_case,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (number, org_id)
);

CREATE TABLE checklist (
    checklist_id INTEGER PRIMARY KEY AUTOINCREMENT,
    checklist_item_description TEXT,
    checked BOOLEAN NOT NULL DEFAULT 0,
    case_task_id INTEGER REFERENCES hr_case_task,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE survey (
    survey_id INTEGER PRIMARY KEY AUTOINCREMENT,
    question_1 TEXT,
    question_2 TEXT,
    question_3 TEXT,
    question_4 TEXT,
    question_5 TEXT,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE survey_instance (
    survey_instance_id INTEGER PRIMARY KEY AUTOINCREMENT,
    survey_id INTEGER REFERENCES survey,
    case_task_id INTEGER REFERENCES hr_case_task,
    assigned_to INTEGER REFERENCES user,
    org_id INTEGER NOT NULL REFERENCES organization,
    answer_1 TEXT,
    answer_2 TEXT,
    answer_3 TEXT,
    answer_4 TEXT,
    answer_5 TEXT,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (survey_id, case_task_id, assigned_to, org_id)
);

CREATE TABLE assignment_rules (
    assignment_rule_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    based_on_skills TEXT,
    based_on_country TEXT CHECK (based_on_country IN ('US', 'GB', 'CA', 'IN', 'DE', 'FR', 'JP', 'CN', 'AU', 'BR')),
    based_on_priority TEXT NOT NULL DEFAULT 'planning'
        CHECK (based_on_priority IN ('critical', 'high', 'moderate', 'low', 'planning')),
    active BOOLEAN NOT NULL DEFAULT 0,
    user_group INTEGER REFERENCES user_group,
    users TEXT,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (name, org_id)
);

CREATE TABLE escalation_rule (
    escalation_rule_id INTEGER PRIMARY KEY AUTOINCREMENT,
    escalate_from INTEGER REFERENCES user_group,
    escalate_to INTEGER REFERENCES user_group,
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE knowledge (
    knowledge_id INTEGER PRIMARY KEY AUTOINCREMENT,
    kb_number TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT,
    state TEXT NOT NULL DEFAULT 'published' CHECK (state IN ('draft', 'published', 'retired')),
    visibility TEXT NOT NULL DEFAULT 'internal' CHECK (visibility IN ('internal', 'external')),
    owner_id INTEGER REFERENCES user,
    created_at DATETIME,
    updated_at DATETIME,
    org_id INTEGER NOT NULL REFERENCES organization,
    UNIQUE (kb_number, org_id)
);

CREATE TABLE hr_case_knowledge (
    hr_case_kb_id INTEGER PRIMARY KEY AUTOINCREMENT,
    hr_case_id INTEGER NOT NULL REFERENCES hr_case,
    knowledge_id INTEGER NOT NULL REFERENCES knowledge,
    used_as TEXT NOT NULL DEFAULT 'suggested' CHECK (used_as IN ('suggested', 'applied', 'resolution')),
    org_id INTEGER NOT NULL REFERENCES organization,
    created_at DATETIME,
    updated_at DATETIME,
    UNIQUE (hr_case_id, knowledge_id, org_id)
);

CREATE TABLE notification (
    notification_id INTEGER PRIMARY KEY AUTOINCREMENT,
    hr_case_id INTEGER NOT NULL REFERENCES hr_case,
    email TEXT NOT NULL,
    type TEXT NOT NULL DEFAULT 'other'
        CHECK (type IN ('report', 'update', 'alert', 'reminder', 'solution_proposal', 'other')),
    status TEXT CHECK (status IN (
        'draft', 'ready', 'awaiting_approval', 'work_in_progress', 'closed_complete',
        'closed_incomplete', 'awaiting_acceptance', 'suspended', 'cancelled'
    )),
    created_at DATETIME,
    org_id INTEGER NOT NULL REFERENCES organization,
    updated_at DATETIME
);
