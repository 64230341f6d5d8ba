get_user: {call: {user_id: USER_004}, finds: [USER_004]}
get_user_using_email: {call: {email: omar@alder.example}, finds: [USER_002]}
get_user_using_name: {call: {first_name: OMAR, last_name: öst}, finds: [USER_003]}
list_users: {call: {active: "true"}, finds: [USER_001, USER_002, USER_003]}
add_new_user:
  call: {first_name: Kit, last_name: Roe, email: kit@birch.example, phone: "+44-113-555-0100", role: agent, active: true}
  writes: {USER_005: {user_name: kit.roe, org_id: ORG_002, created_on: &now "2026-03-02 09:00:00", updated_on: *now}}
update_user_details:
  call: {user_id: USER_004, user_name: pia.lund, company_id: ORG_001}
  writes: {USER_004: {user_name: pia.lund, org_id: ORG_001, updated_on: *now}}

find_group_by_name: {call: {name: Cabling}, finds: [GROUP_002]}
list_user_groups: {call: {active: true}, finds: [GROUP_002, GROUP_001]}
add_new_user_group:
  call: {name: Nights, type: IT Support, manager_id: USER_003}
  writes: {GROUP_003: {name: Nights, active: true}}
update_user_group:
  call: {group_id: GROUP_001, active: false}
  writes: {GROUP_001: {active: false, updated_on: "2026-01-05 09:00:00"}}
list_group_members: {call: {group_id: GROUP_001}, finds: [MEM_001]}
add_new_group_member: {call: {group_id: GROUP_002, user_id: USER_001}, writes: {MEMBER_003: {org_id: ORG_001}}}
remove_group_membership: {call: {group_id: GROUP_001, user_id: USER_004}, deletes: [MEM_001]}

get_location_by_id: {call: {location_id: LOC_002}, finds: [LOC_002]}
find_location_by_given_name: {call: {name: " Mill Lane "}, finds: [LOC_001]}
find_locations: {call: {city: ZÜR}, finds: [LOC_002]}
add_location: {call: {name: Dock, city: Hull, country: UK}, writes: {LOC_003: {city: Hull, active: true}}}
update_location: {call: {location_id: LOC_001, city: " York "}, writes: {LOC_001: {city: York}}}

find_configuration_item_by_serial_number: {call: {serial_number: P-1}, finds: [CI_002]}
find_configuration_items: {call: {cost: 900}, finds: [CI_001]}
register_configuration_item:
  call: {name: Phone, owner_id: USER_001, location_id: LOC_001, serial_number: H-1, status: in_stock, cost: 99.5}
  writes: {CI_003: {cost: 99.5, status: in_stock}}
update_configuration_item: {call: {configuration_item_id: CI_001, status: retired}, writes: {CI_001: {status: retired}}}
list_incident_affected_cis: {call: {created_after: "2026-02-01"}, finds: [TASKCI_002]}
link_affected_ci_to_incident:
  call: {configuration_item: CI_002, incident_id: INC_004}
  writes: {TASKCI_003: {configuration_item: CI_002, incident_id: INC_004}}
remove_affected_ci_from_incident: {call: {incident_id: INC_002}, deletes: [TASKCI_001], answers: {deleted_count: 1}}

find_service_by_name: {call: {name: Print}, finds: [SVC_002]}
find_services: {call: {name: ai}, finds: [SVC_001]}
add_new_service:
  call: {name: Chat, owned_by: USER_001}
  writes: {SVC_003: {used_for: production, status: operational, business_criticality: critical}}
update_service: {call: {service_id: SVC_002, status: retired}, writes: {SVC_002: {status: retired}}}
find_service_offering_by_name: {call: {name: Webmail}, finds: [SVCOFF_001]}
find_service_offerings: {call: {parent: SVC_002}, finds: [SVCOFF_002]}
register_new_service_offering:
  call: {name: Mono, short_description: Black only, owned_by: USER_003, parent: SVC_002}
  writes: {SVCOFF_003: {business_service: SVC_002}}
update_service_offering:
  call: {service_offering_id: SVCOFF_001, parent: SVC_002}
  writes: {SVCOFF_001: {business_service: SVC_002}}

find_incident_by_id: {call: {incident_id: INC_001}, finds: [INC_001]}
find_incident_by_number: {call: {number: INC0000001}, finds: [INC_002]}
list_incidents: {call: {called_id: USER_003}, finds: [INC_003, INC_004]}
get_incidents_assigned_to: {call: {assignment_group: GROUP_001}, finds: [INC_002, INC_003]}
create_incident:
  call: {caller_id: USER_002, short_description: Smoke}
  writes: {INC_005: {number: INC-000005, org_id: ORG_001, status: new, category: inquiry-help, priority: planning}}
update_incident:
  call: {incident_id: INC_002, status: in_progress, worknotes: ""}
  writes: {INC_002: {status: in_progress, worknotes: null, assigned_to: USER_003, updated_at: *now}}
get_count_of_incident_priority_wise: {call: {priority_list: [high, critical]}, answers: {high: 2, critical: 0}}
count_incident_for_assignment_group: {call: {assignment_group_id: GROUP_001}, answers: {GROUP_001: 2}}
list_child_incidents: {call: {parent_incident: INC_002}, finds: [CINC_001]}
find_parent_incident: {call: {child_incident: INC_004}, finds: [CINC_002]}
add_child_incident:
  call: {parent_incident: INC_002, child_incident: INC_004}
  writes: {CINC_003: {parent_incident: INC_002, child_incident: INC_004}}
add_child_incidents:
  call: {parent_incident: INC_002, child_incidents: [INC_004, INC_001]}
  writes: {CINC_003: {child_incident: INC_004}, CINC_004: {child_incident: INC_001}}
  finds: [CINC_003, CINC_004]
update_child_incident:
  call: {child_incident_mapping_id: CINC_001, parent_incident: INC_003, child_incident: INC_002}
  writes: {CINC_001: {parent_incident: INC_003, child_incident: INC_002}}
remove_child_incident: {call: {parent_incident: INC_002, child_incident: INC_003}, deletes: [CINC_001]}

get_incident_template_by_name: {call: {name: Jam}, finds: [TMPL_002]}
get_incident_templates: {call: {active: true}, finds: [TMPL_002, TMPL_001]}
create_new_incident_template:
  call: {name: Locked out, change_request_values: {caller_id: USER_004, short_description: Cannot sign in}}
  writes: {TMPL_003: {caller_id: USER_004, impact: low, priority: planning, active: true}}
update_incident_template:
  call: {incident_template_id: TMPL_002, change_request_values: {urgency: high}}
  writes: {TMPL_002: {urgency: high, short_description: Paper jam}}

find_problem_by_number: {call: {number: PRB0000001}, finds: [PRB_002]}
list_problems: {call: {problem_statement: FRAY}, finds: [PRB_001]}
get_problems_assigned_to: {call: {assigned_to: USER_003}, finds: [PRB_002]}
create_problem:
  call: {problem_statement: Toner leaks, status: new, impact: low, urgency: low, priority: low}
  writes: {PRB_004: {number: PRB0000003, opened_by: USER_001}}
update_problem: {call: {number: PRB0000001, status: assess}, writes: {PRB_002: {status: assess}}}

find_change_by_number: {call: {number: CHG0000007}, finds: [CHG_002]}
list_changes: {call: {short_description: relay}, finds: [CHG_001]}
get_changes_assigned_to: {call: {assignment_group: GROUP_001}, finds: [CHG_001]}
create_change:
  call: {short_description: Patch, status: new, impact: low, risk: low, priority: low}
  writes: {CHG_003: {number: CHG0000008, requested_by: USER_001, category: other, cab_required: false}}
update_change: {call: {change_id: CHG_002, cab_required: true}, writes: {CHG_002: {cab_required: true}}}
list_change_request_mappings: {call: {change_id: CHG_001}, finds: [CRM_002, CRM_001]}
find_change_request_mappings_for_incident: {call: {incident_id: INC_002}, finds: [CRM_001]}
find_change_request_mappings_for_problem: {call: {problem_id: PRB_002}, finds: [CRM_002]}
map_change_request: {call: {change_id: CHG_002, incident_id: INC_003}, writes: {CRM_003: {problem_id: null}}}
delete_change_request_mappings: {call: {change_id: CHG_001}, deletes: [CRM_001, CRM_002], finds: [CRM_001, CRM_002]}

retrieve_knowledge_articles: {call: {body: TRAY}, finds: [KB_001]}
create_knowledge_article:
  call: {title: Toner, owner_id: USER_001}
  writes: {KB_003: {kb_number: KB0000003, state: published, visibility: internal}}
update_knowledge_article: {call: {kb_number: KB0000002, state: retired}, writes: {KB_002: {state: retired}}}
find_incident_knowledge_links: {call: {used_as: "resolution, applied"}, finds: [IKB_001]}
link_knowledge_to_incident:
  call: {incident_id: INC_001, knowledge_id: KB_001}
  writes: {IKB_003: {used_as: suggested, org_id: ORG_001}}
remove_knowledge_link_to_incident: {call: {incident_id: INC_003, knowledge_id: KB_001}, deletes: [IKB_001]}

find_sla_definition_by_name: {call: {name: Fix fast}, finds: [SLA_002]}
find_sla_definitions: {call: {target_mins: 15}, finds: [SLA_001]}
add_new_sla_definition:
  call: {name: Slow, metric: response, target_mins: 480, pause_on_pending: true, active: true}
  writes: {SLA_003: {target_mins: 480, pause_on_pending: true}}
update_sla_definition: {call: {sla_def_id: SLA_001, target_mins: 10}, writes: {SLA_001: {target_mins: 10}}}
total_sum_of_target_mins_per_priority: {call: {priority: [high, low]}, answers: {metrics: {HIGH: 255, LOW: 0}}}
average_target_mins_per_priority: {call: {}, answers: {metrics: {HIGH: 127.5}}}
find_incident_slas: {call: {stage: " Paused"}, finds: [TSLA_002]}
link_new_incident_sla:
  call: {incident_id: INC_003, sla_def_id: SLA_001}
  writes: {TSLA_003: {start_time: *now, stage: in_progress, has_breached: false}}
update_incident_sla_details:
  call: {incident_sla_id: TSLA_001, completed_time: "2026-03-01T12:00:00+02:00"}
  writes: {TSLA_001: {completed_time: "2026-03-01 10:00:00"}}
delete_incident_slas: {call: {incident_id: INC_002}, deletes: [TSLA_001, TSLA_002], answers: {deleted_count: 2}}
find_stage_wise_breached_incident_sla_counts: {call: {}, answers: {counts: {SLAStage.IN_PROGRESS: 1}}}

find_notifications: {call: {email: PIA@}, finds: [NOTIF_001]}
find_notifications_for_email: {call: {email: omar@birch.example}, finds: [NOTIF_002, NOTIF_003]}
find_notifications_sent_for_incident: {call: {incident_id: INC_003}, finds: [NOTIF_003]}
send_notification:
  call: {incident_id: INC_003, email: pia@birch.example}
  writes: {NOTIF_004: {type: other, status: queued}}
update_notification: {call: {notification_id: NOTIF_003, status: queued}, writes: {NOTIF_003: {status: queued}}}
delete_notifications: {call: {notification_id: NOTIF_002}, deletes: [NOTIF_002]}
count_notifications_by_incident: {call: {incident_id: [INC_002, INC_004]}, answers: {metrics: {INC_002: 2, INC_004: 0}}}
average_notifications_by_incident: {call: {}, answers: {average: 1.5}}
count_notifications_by_status: {call: {status: [sent, opened]}, answers: {metrics: {SENT: 2, OPENED: 0}}}
count_notifications_by_type: {call: {}, answers: {metrics: {ALERT: 1, UPDATE: 2}}}
