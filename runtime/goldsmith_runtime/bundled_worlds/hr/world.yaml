name: hr
title: Human resources
description: >-
  An HR service centre: employees' cases with their tasks, checklists, surveys and approvals, and the profiles,
  services, routing rules and knowledge articles around them.
users: user
tenants: {table: organization, column: org_id, sealed: true}

# What the acting user may change. Every role may read.
permissions: |
  SELECT resource FROM role_permission JOIN permission USING (perm_id)
  WHERE action = 'crud' AND role_id IN (
    SELECT role_id FROM user_role WHERE user_id = $user.user_id UNION SELECT role_id FROM role WHERE name = $user.role
  )

# These hold for a column of that name in any table.
columns:
  org_id: {label: Organisation}
  created_at: {label: Created, stamp: created}
  updated_at: {label: Updated, stamp: updated}
  short_description: {compare: prose}
  worknotes: {label: Work notes, compare: prose}
  coe_type: {label: Centre of excellence}
  hr_service: {label: HR service}
  user_group: {label: Group}
  users: {json: true, lists: user}
  case_task_id: {label: Task}

tables:
  organization:
    label: Organisation
    title: [name]
    columns:
      org_id: {label: ID}

  role:
    title: [name]

  permission:
    title: [resource, action]

  role_permission:
    title: [role_id, perm_id]
    columns:
      perm_id: {label: Permission}

  user:
    title: [first_name, last_name]
    columns:
      static_token: {label: Access token, secret: true, compare: ignored}
      role: {irreversible: [admin]}

  user_role:
    label: Role assignment
    title: [user_id, role_id]
    irreversible: true

  user_group:
    label: Group
    title: [name]

  user_group_member:
    label: Group member
    title: [user_id, group_id]
    irreversible: true

  hr_profile:
    label: HR profile
    title: [user_id]
    columns:
      number: {pattern: "HR-{:03}"}
      type: {label: Employment type}
      dob: {label: Date of birth}
      location_type: {label: Way of working}
      national_tax_id: {label: National tax ID}

  topic_category:
    title: [name]

  topic_detail:
    label: Topic
    title: [name]

  service_template:
    title: [name]
    columns:
      change_request_values: {label: Preset values, json: true}

  hr_criteria:
    label: HR criterion
    plural: HR criteria
    title: [name]

  hr_service:
    label: HR service
    title: [service_name]
    columns:
      service_name: {label: Name}
      fulfillment_type: {label: Fulfilment}
      topic_detail: {label: Topic}
      hr_criteria: {label: HR criterion}

  skill:
    title: [name]

  user_skill:
    title: [user, skill]

  hr_case:
    label: HR case
    title: [number, short_description]
    columns:
      number: {pattern: "HRC{:07}"}
      skills: {label: Skills needed, json: true, lists: skill}
      approval_criteria: {label: Approval criterion}
      request_status: {label: Approval, irreversible: [approved, rejected]}
      account_number: {label: Bank account number}
      account_type: {label: Bank account type}
      status: {irreversible: [closed_complete, closed_incomplete, cancelled]}

  hr_case_task:
    label: Case task
    title: [number, short_description]
    columns:
      number: {pattern: "TASK-{:04}"}
      external_url: {label: Link}
      status: {irreversible: [closed_complete, closed_incomplete, cancelled]}

  checklist:
    label: Checklist item
    title: [checklist_item_description]
    columns:
      checklist_item_description: {label: Description, compare: prose}

  survey:
    title: [question_1]
    columns:
      question_1: &prose {compare: prose}
      question_2: *prose
      question_3: *prose
      question_4: *prose
      question_5: *prose

  survey_instance:
    label: Survey response
    title: [assigned_to, survey_id]
    irreversible: true
    columns:
      answer_1: *prose
      answer_2: *prose
      answer_3: *prose
      answer_4: *prose
      answer_5: *prose

  assignment_rules:
    label: Assignment rule
    title: [name]
    columns:
      based_on_skills: {label: Skills, json: true, lists: skill}
      based_on_country: {label: Country}
      based_on_priority: {label: Priority}

  escalation_rule:
    title: [escalate_from, escalate_to]

  knowledge:
    label: Knowledge article
    title: [kb_number, title]
    columns:
      kb_number: {label: Number, pattern: "KB-{:03}"}
      title: *prose
      body: *prose

  hr_case_knowledge:
    label: Article link
    title: [hr_case_id, knowledge_id]
    columns:
      hr_case_id: {label: HR case}
      knowledge_id: {label: Article}

  notification:
    title: [email, hr_case_id]
    irreversible: true
    columns:
      hr_case_id: {label: HR case}
      email: {label: Recipient}
