# The tests act as the first user.
location:
  - {location_id: 1, name: Mill Lane, plot_no: "4", street: Mill Lane, city: london, country: uk,
     sys_created_on: &early "2026-01-05 09:00:00"}
  - {location_id: 2, name: Harbour, city: sydney, country: australia, active: false,
     sys_created_on: &late "2026-02-05 09:00:00"}
user:
  - {user_id: 1, first_name: Ines, last_name: Vale, email: ines@desk.example, phone: "555-0101", role: admin,
     location_id: 1, sys_created_on: *early}
  - {user_id: 2, first_name: Omar, last_name: Ost, email: omar@desk.example, role: agent, sys_created_on: *early}
  - {user_id: 3, first_name: Pia, last_name: Lund, email: pia@alder.example, role: customer, sys_created_on: *late}
  - {user_id: 4, first_name: Ravi, last_name: Das, email: ravi@birch.example, role: customer, active: false,
     sys_created_on: *late}
  - {user_id: 5, first_name: Sol, last_name: Marr, email: sol@birch.example, role: customer, sys_created_on: *late}
user_group:
  - {group_id: 1, name: Front Desk, type: support, sys_created_on: *early}
  - {group_id: 2, name: Fitters, type: field, active: false, sys_created_on: *late}
user_group_member:
  - {member_id: 1, group_id: 1, user_id: 1, sys_created_on: *early}
  - {member_id: 2, group_id: 2, user_id: 2, sys_created_on: *late}
account:
  - {account_id: 1, name: Alder, email_domain: alder.example, sys_created_on: *early}
  - {account_id: 2, name: Birch, account_type: partner, active: false, sys_created_on: *late}
contact:
  - {contact_id: 1, account_id: 1, portal_user_id: 3, is_primary: true, sys_created_on: *early}
  - {contact_id: 2, account_id: 2, portal_user_id: 4, active: false, sys_created_on: *late}
product:
  - {product_id: 1, name: Till, category: hardware, product_price: 900, lifecycle_state: active, sys_created_on: *early}
  - {product_id: 2, name: Ledger, category: software, product_price: 50, lifecycle_state: active, sys_created_on: *early}
  - {product_id: 3, name: Old Till, category: hardware, product_price: 7, lifecycle_state: retired, sys_created_on: *late}
installed_product:
  - {installed_product_id: 1, account_id: 1, product_id: 1, location_id: 1, serial_number: T-1,
     warranty_end: "2026-01-31", sys_created_on: *early}
  - {installed_product_id: 2, account_id: 1, product_id: 1, serial_number: T-2, warranty_end: "2026-02-01",
     sys_created_on: *early}
  - {installed_product_id: 3, account_id: 2, product_id: 2, location_id: 2, serial_number: L-1, sys_created_on: *late}
  - {installed_product_id: 4, account_id: 2, product_id: 2, serial_number: L-2, status: repair, sys_created_on: *late}
contract:
  - {contract_id: 1, account_id: 1, contract_price: 10, start_date: "2019-01-01", end_date: "2031-12-31",
     sys_created_on: *early}
  - {contract_id: 2, account_id: 1, contract_type: warranty, contract_price: 500, start_date: "2025-01-01",
     end_date: "2026-12-31", sys_created_on: *early}
  - {contract_id: 3, account_id: 2, status: expired, start_date: "2024-01-01", end_date: "2024-12-31",
     sys_created_on: *late}
entitlement:
  - {entitlement_id: 1, account_id: 1, product_id: 1, contract_id: 1, max_cases_per_month: 5, sys_created_on: *early}
  - {entitlement_id: 2, account_id: 1, contract_id: 2, max_cases_per_month: 3, sys_created_on: *early}
  - {entitlement_id: 3, account_id: 2, support_level: premium, coverage_hours: h24x7, max_cases_per_month: 20,
     active: false, sys_created_on: *late}
sla_definition:
  - {sla_def_id: 1, name: High response, metric: response, target_mins: 15, applies_to_priority: high,
     sys_created_on: *early}
  - {sla_def_id: 2, name: High resolution, metric: resolution, target_mins: 240, applies_to_priority: high,
     sys_created_on: *early}
  - {sla_def_id: 3, name: Low response, metric: response, target_mins: 600, applies_to_priority: low,
     pause_on_pending: false, active: false, sys_created_on: *late}
customer_case:
  - {case_id: 1, number: CS-0000001, account_id: 1, contact_id: 1, product_id: 1, installed_product_id: 1,
     priority: high, state: in_progress, short_description: Till is dead, assignment_group_id: 1, assigned_to: 1,
     reopen_count: 1, escalation: true, escalation_reason: vip, sys_created_on: *early}
  - {case_id: 2, number: CS-0000002, account_id: 2, contact_id: 2, product_id: 2, channel: phone, state: closed,
     short_description: Ledger is slow, assignment_group_id: 1, assigned_to: 2, closed_on: *late, reopen_count: 2,
     sys_created_on: *early}
  - {case_id: 3, number: CS-0000003, account_id: 1, contact_id: 1, short_description: A question, sys_created_on: *late}
case_sla:
  - {case_sla_id: 1, case_id: 1, sla_def_id: 1, stage: completed, start_time: *early, breach_time: *early,
     has_breached: true, completed_time: *late}
  - {case_sla_id: 2, case_id: 2, sla_def_id: 2, start_time: *late}
interaction:
  - {interaction_id: 1, channel: web, account_id: 1, contact_id: 1, case_id: 1, interacted_user: 1, started_at: *early,
     ended_at: *early, sys_created_on: *early}
  - {interaction_id: 2, channel: chat, account_id: 1, contact_id: 1, case_id: 1, started_at: *late, sys_created_on: *late}
  - {interaction_id: 3, channel: phone, account_id: 2, contact_id: 2, case_id: 2, status: closed, sys_created_on: *late}
knowledge:
  - {knowledge_id: 1, kb_number: KB-0000001, title: Slow ledger, body: Restart the till., product_id: 2, owner_id: 1,
     sys_created_on: *early}
  - {knowledge_id: 2, kb_number: KB-0000002, title: Dead till, body: Check the fuse., state: draft,
     visibility: external, sys_created_on: *late}
  - {knowledge_id: 3, kb_number: KB-0000003, title: Opening hours, sys_created_on: *late}
case_knowledge:
  - {case_kb_id: 1, case_id: 1, knowledge_id: 1}
  - {case_kb_id: 2, case_id: 2, knowledge_id: 1, used_as: resolution}
notification:
  - {notification_id: 1, case_id: 1, knowledge_id: 1, email: pia@alder.example, type: update, status: success,
     sys_created_on: *early}
  - {notification_id: 2, case_id: 1, email: ines@desk.example, type: alert, status: success, sys_created_on: *late}
  - {notification_id: 3, case_id: 2, email: ravi@birch.example, type: update, status: failed, sys_created_on: *late}
