# The tests act as the first user, an admin of the first organisation. Whatever is the second's has "Alder" in its name.
organization: [{org_id: 1, name: Birch}, {org_id: 2, name: Alder}]
role: [{role_id: 1, name: admin}, {role_id: 2, name: manager}, {role_id: 3, name: agent}, {role_id: 4, name: employee}]
permission:
  - {perm_id: 1, resource: users, action: crud}
  - {perm_id: 2, resource: groups, action: crud}
  - {perm_id: 3, resource: hr_services, action: crud}
  - {perm_id: 4, resource: hr_cases, action: crud}
  - {perm_id: 5, resource: hr_profiles, action: crud}
  - {perm_id: 6, resource: topic_categories, action: crud}
  - {perm_id: 7, resource: topic_details, action: crud}
  - {perm_id: 8, resource: service_templates, action: crud}
  - {perm_id: 9, resource: hr_criteria, action: crud}
  - {perm_id: 10, resource: skills, action: crud}
  - {perm_id: 11, resource: knowledge, action: crud}
  - {perm_id: 12, resource: surveys, action: crud}
  - {perm_id: 13, resource: assignment_rules, action: crud}
  - {perm_id: 14, resource: escalation_rules, action: crud}
  - {perm_id: 15, resource: notifications, action: crud}
  - {perm_id: 16, resource: checklists, action: crud}
  - {perm_id: 17, resource: survey_instances, action: crud}
  - {perm_id: 18, resource: hr_case_tasks, action: crud}
  - {perm_id: 19, resource: hr_cases, action: read}
role_permission: [
  {role_id: 1, perm_id: 1}, {role_id: 1, perm_id: 2}, {role_id: 1, perm_id: 3}, {role_id: 1, perm_id: 4},
  {role_id: 1, perm_id: 5}, {role_id: 1, perm_id: 6}, {role_id: 1, perm_id: 7}, {role_id: 1, perm_id: 8},
  {role_id: 1, perm_id: 9}, {role_id: 1, perm_id: 10}, {role_id: 1, perm_id: 11}, {role_id: 1, perm_id: 12},
  {role_id: 1, perm_id: 13}, {role_id: 1, perm_id: 14}, {role_id: 1, perm_id: 15}, {role_id: 1, perm_id: 16},
  {role_id: 1, perm_id: 17}, {role_id: 1, perm_id: 18}, {role_id: 4, perm_id: 19}, {role_id: 3, perm_id: 4},
]
user:
  - {user_id: 1, first_name: Ines, last_name: Vale, email: ines@birch.example, role: admin, static_token: hush-1,
     org_id: 1, created_at: &early "2026-01-05 09:00:00"}
  - {user_id: 2, first_name: Omar, last_name: Ost, email: omar@birch.example, role: manager, static_token: hush-2,
     org_id: 1, created_at: *early}
  - {user_id: 3, first_name: Pia, last_name: Lund, email: pia@birch.example, role: employee, static_token: hush-3,
     org_id: 1, created_at: &late "2026-02-05 09:00:00"}
  - {user_id: 4, first_name: Ravi, last_name: Das, email: ravi@birch.example, role: agent, active: false, org_id: 1,
     created_at: *late}
  - {user_id: 5, first_name: Sol, last_name: Alder, email: sol@alder.example, role: manager, org_id: 2}
  - {user_id: 6, first_name: Pia, last_name: Lund, email: pia@alder.example, role: employee, org_id: 2}
user_role: [{user_id: 1, role_id: 1, org_id: 1}, {user_id: 3, role_id: 4, org_id: 1}]
user_group:
  - {group_id: 1, name: Front Desk, type: Service Desk, org_id: 1}
  - {group_id: 2, name: Payroll, type: IT Support, active: false, org_id: 1}
  - {group_id: 3, name: Alder Desk, type: Service Desk, org_id: 2}
user_group_member:
  - {member_id: 1, group_id: 1, user_id: 1, org_id: 1}
  - {member_id: 2, group_id: 1, user_id: 2, org_id: 1}
hr_profile:
  - {hr_profile_id: 1, number: HR-001, user_id: 1, personal_email: i@home.example, national_tax_id: TAX-1-101,
     type: contractor, org_id: 1, created_at: *early}
  - {hr_profile_id: 2, number: HR-002, user_id: 3, personal_email: p@home.example, national_tax_id: TAX-1-102,
     type: contractor, position: QA, manager: 3, location_type: Remote, nationality: GB, gender: Female,
     marital_status: Single, dob: "1990-04-01 00:00:00", employment_start_date: "2019-01-15 09:00:00", org_id: 1,
     created_at: *early}
  - {hr_profile_id: 3, number: HR-003, user_id: 2, personal_email: o@home.example, national_tax_id: TAX-1-103,
     type: contractor, employment_end_date: "2026-01-31 00:00:00", org_id: 1, created_at: *late}
  - {hr_profile_id: 4, number: HR-004, user_id: 5, personal_email: s@alder.example, national_tax_id: TAX-2-101,
     type: contractor, org_id: 2}
topic_category:
  - {topic_category_id: 1, name: Pay, coe_type: Payroll, org_id: 1}
  - {topic_category_id: 2, name: Tools, coe_type: HRIT, active: false, org_id: 1}
topic_detail:
  - {topic_detail_id: 1, name: Pay errors, topic_category: 1, org_id: 1}
  - {topic_detail_id: 2, name: Signing in, topic_category: 2, active: false, org_id: 1}
service_template:
  - {service_template_id: 1, name: Correction, change_request_values: '{"risk": "low"}', coe_type: Payroll, org_id: 1}
  - {service_template_id: 2, name: Unlock, change_request_values: "{}", coe_type: HRIT, active: false, org_id: 1}
hr_criteria:
  - {hr_criteria_id: 1, name: Sign-off, type: approval, user_group: 1, users: "[1, 2]", org_id: 1, created_at: *early}
  - {hr_criteria_id: 2, name: Private, type: case_visibility, users: not JSON, active: false, org_id: 1, created_at: *late}
hr_service:
  - {hr_service_id: 1, service_name: Payslip, fulfillment_type: manual, topic_detail: 1, service_template: 1,
     hr_criteria: 1, org_id: 1}
  - {hr_service_id: 2, service_name: Portal, fulfillment_type: flow, active: false, org_id: 1}
skill:
  - {skill_id: 1, name: Tax, org_id: 1, created_at: *early}
  - {skill_id: 2, name: Visas, active: false, org_id: 1, created_at: *late}
  - {skill_id: 3, name: Alder Lore, org_id: 2}
user_skill:
  - {user_skill_id: 1, skill: 1, user: 2, org_id: 1, created_at: *early}
  - {user_skill_id: 2, skill: 2, user: 1, org_id: 1, created_at: *late}
hr_case:
  - {hr_case_id: 1, number: HRC0000711, status: awaiting_approval, hr_service: 1, opened_for: 2, opened_by: 2,
     priority: high, source: email, assigned_to: 2, assignment_group: 1, short_description: Pay is short,
     worknotes: Asked Finance, skills: "[1]", approval_criteria: 1, coe_type: Payroll, approver: 1,
     request_status: requested, account_number: "0042", account_type: savings, org_id: 1, created_at: *early}
  - {hr_case_id: 2, number: HRC0000712, assignment_group: 1, short_description: Locked out, coe_type: HRIT, approver: 1,
     request_status: approved, org_id: 1, created_at: *late}
  - {hr_case_id: 3, number: HRC0000713, priority: high, short_description: Alder pay, coe_type: Payroll, org_id: 2}
hr_case_task:
  - {hr_case_task_id: 1, number: TASK-0001, status: ready, assigned_to: 2, assignment_group: 1, hr_service: 1,
     short_description: Check the sum, task_type: checklist, external_url: pay.example, worknotes: Half done,
     parent_case: 1, org_id: 1}
  - {hr_case_task_id: 2, number: TASK-0002, status: cancelled, assignment_group: 1, short_description: Ask for feedback,
     active: false, org_id: 1}
checklist:
  - {checklist_id: 1, checklist_item_description: Find the timesheet, checked: true, case_task_id: 1, org_id: 1}
  - {checklist_id: 2, checklist_item_description: Add it up, case_task_id: 1, org_id: 1}
survey:
  - {survey_id: 1, question_1: Solved, question_2: Quick, question_3: Kind, question_4: Clear, question_5: More, org_id: 1}
  - {survey_id: 2, question_1: Why leave, org_id: 1}
survey_instance:
  - {survey_instance_id: 1, survey_id: 1, case_task_id: 2, assigned_to: 3, answer_1: Very, answer_2: Fairly,
     answer_3: Always, answer_4: Mostly, answer_5: Nothing, org_id: 1}
  - {survey_instance_id: 2, survey_id: 2, case_task_id: 2, assigned_to: 3, org_id: 1}
assignment_rules:
  - {assignment_rule_id: 1, name: British pay, based_on_skills: "[1, 2]", based_on_country: GB, active: true,
     user_group: 1, users: "[2]", org_id: 1}
  - {assignment_rule_id: 2, name: Other pay, based_on_skills: '["Tax"]', based_on_priority: low, org_id: 1}
escalation_rule: [{escalation_rule_id: 1, escalate_from: 1, escalate_to: 2, org_id: 1}]
knowledge:
  - {knowledge_id: 1, kb_number: KB-001, title: Payslips, body: Read the top line., owner_id: 2, org_id: 1,
     created_at: *early}
  - {knowledge_id: 2, kb_number: KB-002, title: Leave, state: draft, visibility: external, org_id: 1, created_at: *late}
hr_case_knowledge:
  - {hr_case_kb_id: 1, hr_case_id: 1, knowledge_id: 1, org_id: 1}
  - {hr_case_kb_id: 2, hr_case_id: 1, knowledge_id: 2, used_as: applied, org_id: 1}
notification:
  - {notification_id: 1, hr_case_id: 1, email: pia@birch.example, type: update, status: ready, org_id: 1, created_at: *early}
  - {notification_id: 2, hr_case_id: 1, email: omar@birch.example, type: alert, status: ready, org_id: 1, created_at: *late}
  - {notification_id: 3, hr_case_id: 1, email: omar@birch.example, type: alert, status: draft, org_id: 1, created_at: *late}
  - {notification_id: 4, hr_case_id: 3, email: sol@alder.example, type: alert, status: ready, org_id: 2}
