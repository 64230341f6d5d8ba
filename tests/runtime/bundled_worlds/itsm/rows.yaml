# Two organisations that share some names and numbers. The tests act as USER_001, of the second.
organization:
  - {org_id: ORG_001, name: Alder}
  - {org_id: ORG_002, name: Birch}
role:
  - {role_id: ROLE_001, name: admin}
  - {role_id: ROLE_002, name: manager}
  - {role_id: ROLE_003, name: agent}
  - {role_id: ROLE_004, name: reporter}
location:
  - {location_id: LOC_001, name: Mill Lane, city: Leeds, country: UK, org_id: ORG_002, created_on: &early "2026-01-05 09:00:00"}
  - {location_id: LOC_002, name: Seeblick, city: Zürich, country: Switzerland, active: false, org_id: ORG_002,
     created_on: &late "2026-02-05T09:00:00"}
users:
  - {user_id: USER_001, user_name: ines, first_name: Ines, last_name: Vale, email: ines@birch.example,
     phone: "+1-202-555-0101", role: admin, static_token: hush-1, org_id: ORG_002, created_on: *early}
  - {user_id: USER_002, user_name: omar, first_name: Omar, last_name: Öst, email: omar@alder.example,
     phone: "+1-202-555-0102", role: manager, static_token: hush-2, org_id: ORG_001, created_on: *early}
  - {user_id: USER_003, user_name: omar2, first_name: Omar, last_name: Öst, email: omar@birch.example,
     phone: "+1-202-555-0103", role: manager, static_token: hush-3, org_id: ORG_002, created_on: *late}
  - {user_id: USER_004, user_name: pia, first_name: Pia, last_name: Lund, email: pia@birch.example, active: false,
     phone: "+1-202-555-0104", role: agent, static_token: hush-4, org_id: ORG_002, created_on: *late}
user_group:
  - {group_id: GROUP_001, name: Front Desk, type: Service Desk, email: desk@birch.example, manager_id: USER_003,
     org_id: ORG_002, created_on: *early, updated_on: *early}
  - {group_id: GROUP_002, name: Cabling, type: IT Support, manager_id: USER_002, org_id: ORG_001, created_on: *late}
user_group_member:
  - {member_id: MEM_001, group_id: GROUP_001, user_id: USER_004, org_id: ORG_002, created_on: *early}
  - {member_id: MEM_002, group_id: GROUP_002, user_id: USER_002, org_id: ORG_001, created_on: *late}
service:
  - {service_id: SVC_001, name: Mail, owned_by: USER_001, org_id: ORG_002, created_on: *early}
  - {service_id: SVC_002, name: Print, owned_by: USER_003, org_id: ORG_002, created_on: *late}
service_offering:
  - {service_offering_id: SVCOFF_001, name: Webmail, short_description: In a browser, owned_by: USER_001,
     business_service: SVC_001, org_id: ORG_002, created_on: *early}
  - {service_offering_id: SVCOFF_002, name: Colour, short_description: A3 and A4, owned_by: USER_003,
     business_service: SVC_002, org_id: ORG_002, created_on: *late}
configuration_item:
  - {configuration_item_id: CI_001, name: Laptop, serial_number: L-1, owner_id: USER_004, location_id: LOC_001,
     cost: 900, org_id: ORG_002, created_on: *early}
  - {configuration_item_id: CI_002, name: Plotter, serial_number: P-1, owner_id: USER_003, org_id: ORG_002,
     created_on: *late}
incident_template:
  - {incident_template_id: TMPL_001, name: No mail, active: true, caller_id: USER_004, short_description: Mail is down,
     service: SVC_001, org_id: ORG_002, created_at: *early}
  - {incident_template_id: TMPL_002, name: Jam, active: true, caller_id: USER_004, short_description: Paper jam,
     org_id: ORG_002, created_at: *late}
incident:
  - {incident_id: INC_001, number: INC0000001, short_description: Cable cut, caller_id: USER_002, priority: high,
     org_id: ORG_001, created_at: *early}
  - {incident_id: INC_002, number: INC0000001, short_description: No mail, caller_id: USER_004, priority: high,
     assigned_to: USER_003, assignment_group: GROUP_001, worknotes: Rang twice, resolved: *late, org_id: ORG_002,
     created_at: *early}
  - {incident_id: INC_003, number: INC0000002, short_description: Paper jam, caller_id: USER_003, priority: low,
     status: on_hold, assignment_group: GROUP_001, org_id: ORG_002, created_at: *late}
  - {incident_id: INC_004, number: INC0000003, short_description: No toner, caller_id: USER_003, org_id: ORG_002,
     created_at: *late}
child_incident:
  - {child_incident_mapping_id: CINC_001, parent_incident: INC_002, child_incident: INC_003}
  - {child_incident_mapping_id: CINC_002, parent_incident: INC_001, child_incident: INC_004}
problem:
  - {problem_id: PRB_001, number: PRB0000001, problem_statement: Cables fray, opened_by: USER_002, org_id: ORG_001,
     created_on: *early}
  - {problem_id: PRB_002, number: PRB0000001, problem_statement: Mail stalls at noon, opened_by: USER_001,
     assigned_to: USER_003, org_id: ORG_002, created_on: *late}
  - {problem_id: PRB_003, number: PRB0000002, problem_statement: Rollers slip, opened_by: USER_001, org_id: ORG_002,
     created_on: *late}
change:
  - {change_id: CHG_001, number: CHG0000001, short_description: Add a relay, requested_by: USER_001,
     assignment_group: GROUP_001, org_id: ORG_002, created_on: *early}
  - {change_id: CHG_002, number: CHG0000007, short_description: New rollers, requested_by: USER_003, org_id: ORG_002,
     created_on: *late}
change_request_mapping:
  - {change_request_mapping_id: CRM_001, change_id: CHG_001, incident_id: INC_002, org_id: ORG_002, created_at: *early}
  - {change_request_mapping_id: CRM_002, change_id: CHG_001, problem_id: PRB_002, org_id: ORG_002, created_at: *late}
knowledge:
  - {knowledge_id: KB_001, kb_number: KB0000001, title: Clearing a jam, body: Open tray 2, owner_id: USER_003,
     org_id: ORG_002, created_on: *early}
  - {knowledge_id: KB_002, kb_number: KB0000002, title: Mail quotas, owner_id: USER_003, org_id: ORG_002,
     created_on: *late}
incident_knowledge:
  - {incident_kb_id: IKB_001, incident_id: INC_003, knowledge_id: KB_001, used_as: applied, org_id: ORG_002}
  - {incident_kb_id: IKB_002, incident_id: INC_002, knowledge_id: KB_002, used_as: suggested, org_id: ORG_002}
incident_affected_cis:
  - {incident_affected_cis_id: TASKCI_001, incident_id: INC_002, configuration_item: CI_001, org_id: ORG_002,
     created_on: *early}
  - {incident_affected_cis_id: TASKCI_002, incident_id: INC_003, configuration_item: CI_002, org_id: ORG_002,
     created_on: *late}
sla_definition:
  - {sla_def_id: SLA_001, name: Answer fast, metric: response, target_mins: 15, applies_to_priority: high,
     org_id: ORG_002, created_on: *early}
  - {sla_def_id: SLA_002, name: Fix fast, metric: resolution, target_mins: 240, applies_to_priority: high,
     org_id: ORG_002, created_on: *late}
incident_sla:
  - {incident_sla_id: TSLA_001, incident_id: INC_002, sla_def_id: SLA_001, start_time: *early, has_breached: true,
     org_id: ORG_002, created_on: *early}
  - {incident_sla_id: TSLA_002, incident_id: INC_002, sla_def_id: SLA_002, start_time: *late, stage: paused,
     org_id: ORG_002, created_on: *late}
notification:
  - {notification_id: NOTIF_001, incident_id: INC_002, email: pia@birch.example, type: alert, status: sent,
     org_id: ORG_002, created_on: *early}
  - {notification_id: NOTIF_002, incident_id: INC_002, email: omar@birch.example, type: update, status: sent,
     org_id: ORG_002, created_on: *late}
  - {notification_id: NOTIF_003, incident_id: INC_003, email: omar@birch.example, type: update, status: failed,
     org_id: ORG_002, created_on: *late}
