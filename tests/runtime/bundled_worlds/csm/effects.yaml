find_user: {call: {name: pia lund}, finds: [3]}
find_user_by_email: {call: {email: omar@desk.example}, finds: [2]}
list_users: {call: {active: true}, finds: [1, 2, 3, 5]}
add_new_user:
  call: {first_name: Kit, last_name: Roe, email: kit@desk.example, role: agent, active: true}
  writes: {6: {email: kit@desk.example, sys_created_on: &now "2026-03-02 09:00:00", sys_updated_on: *now}}
update_user_details: {call: {user_id: 2, role: manager}, writes: {2: {role: manager, sys_updated_on: *now}}}
find_user_group: {call: {name: Fitters}, finds: [2]}
list_user_groups: {call: {name: f}, finds: [1, 2]}
add_new_user_group: {call: {name: Nights, type: vendor, active: true}, writes: {3: {name: Nights}}}
update_user_group: {call: {group_id: 2, active: true}, writes: {2: {active: true}}}
check_user_membership: {call: {user_id: 2, group_id: 2}, answers: {exists: true, member_id: 2}}
list_group_members: {call: {group_id: 2}, finds: [2]}
add_new_group_member: {call: {group_id: 1, user_id: 2}, writes: {3: {group_id: 1, user_id: 2}}}
remove_group_membership: {call: {group_id: 2, user_id: 2}, deletes: [2], answers: &one {deleted: 1}}

find_account: {call: {name: Birch}, finds: [2]}
get_accounts: {call: {account_types: [partner, internal]}, finds: [2]}
create_new_account: {call: {name: Cedar, account_type: partner, active: true}, writes: {3: {name: Cedar}}}
update_account_details: {call: {account_id: 2, email_domain: b.example}, writes: {2: {email_domain: b.example}}}
find_contact_by_portal_user: {call: {portal_user_id: 4}, finds: [2]}
find_contacts: {call: {is_primary: true}, finds: [1]}
create_contact:
  call: {account_id: 1, portal_user_id: 5, active: true, is_primary: true}
  writes: {3: {portal_user_id: 5, is_primary: true}}
update_contact: {call: {contact_id: 2, is_primary: true}, writes: {2: {is_primary: true}}}
find_location: {call: {name: Harbour}, finds: [2]}
find_locations: {call: {city: london}, finds: [1]}
add_location: {call: {name: Ginza, city: tokyo, country: japan, active: true}, writes: {3: {city: tokyo}}}
update_location: {call: {location_id: 1, street: ""}, writes: {1: {street: null}}}

find_product: {call: {name: Till}, finds: [1]}
find_product_by_id: {call: {product_id: 2}, finds: [2]}
find_products: {call: {name: till}, finds: [1, 3]}
add_new_product: {call: {name: Kiosk, category: hardware, lifecycle_state: active}, writes: {4: {name: Kiosk}}}
update_product: {call: {product_id: 1, product_price: 950}, writes: {1: {product_price: 950}}}
delete_products: {call: {lifecycle_state: retired}, deletes: [3], answers: *one}
find_installed_product_by_serial: {call: {serial_number: T-2}, finds: [2]}
retrieve_installed_products: {call: {warranty_end: "2026-02-01"}, finds: [2]}
register_new_installed_product:
  call: {account_id: 1, product_id: 1, serial_number: T-3, status: in_stock, warranty_end: "2027-06-30"}
  writes: {5: {warranty_end: "2027-06-30"}}
update_installed_product_details: {call: {installed_product_id: 2, status: repair}, writes: {2: {status: repair}}}
count_installed_product_by_status: {call: {}, answers: {in_use: 3, repair: 1}}
avg_installed_per_account_by_status: {call: {}, answers: {in_use: 1.5, repair: 1}}
installed_product_warranties_ended_count: {call: {on_date: "2026-01-31"}, answers: {count: 1}}

find_contracts: {call: {contract_price_range_start: 10, contract_price_range_end: 500}, finds: [1, 2]}
enlist_new_contract:
  call: {account_id: 2, contract_type: support, status: draft, start_date: "2026-04-01", end_date: "2027-03-31"}
  writes: {4: {start_date: "2026-04-01", end_date: "2027-03-31"}}
update_contract: {call: {contract_id: 1, end_date: "2032-01-31T00:00:00"}, writes: {1: {end_date: "2032-01-31"}}}
count_contract_by_status: {call: {}, answers: {active: 2, expired: 1}}
avg_contracts_per_account_by_status: {call: {}, answers: {active: 2, expired: 1}}
find_entitlements: {call: {account_id: 1}, finds: [1, 2]}
add_new_entitlement:
  call: {account_id: 2, support_level: premium, active: true}
  writes: {4: {product_id: null, coverage_hours: h8x5, max_cases_per_month: 0}}
update_entitlement: {call: {entitlement_id: 3, contract_id: 3}, writes: {3: {contract_id: 3}}}
total_sum_of_max_cases_per_support_level: {call: {}, answers: {standard: 8, premium: 20}}

search_cases: {call: {closed_on: "2026-02-05"}, finds: [2]}
get_cases_assigned_to: {call: {assignment_group_id: 1}, finds: [1, 2]}
create_new_case:
  call: {account_id: 1, contact_id: 1, short_description: No paper, channel: chat, priority: low, state: new}
  writes: {4: {number: CS-0000004, escalation: false, reopen_count: 0}}
update_case: {call: {case_id: 2, state: new, closed_on: ""}, writes: {2: {state: new, closed_on: null}}}
assign_case_to_user:
  call: {case_id: 3, assigned_to_user_id: 2}
  writes: {3: {assigned_to: 2, state: new}}
  answers: {assignment_status: success, assigned_to: 2, assigned_at: *now}
set_case_assignment_group:
  call: {case_id: 1, assignment_group_id: 2}
  writes: {1: {assignment_group_id: 2, assigned_to: 1}}
  answers: {status: success, assignment_group_id: 2, set_at: *now}
count_case_by_state: {call: {account_id: 1}, answers: {in_progress: 1, new: 1}}
get_count_of_cases_priority_wise: {call: {}, answers: {high: 1, moderate: 2}}
get_channel_wise_case_count: {call: {channel: chat}, answers: {chat: 0}}
count_case_for_assignment_group: {call: {assignment_group_id: 1}, answers: {count: 2}}
get_average_case_reopen_count: {call: {}, answers: {average: 1}}
avg_reopen_count_for_assignment_group: {call: {assignment_group_id: 1}, answers: {average: 1.5}}

find_sla_definitions: {call: {metric: response}, finds: [1, 3]}
add_new_sla_definition:
  call: {name: Low resolution, metric: resolution, target_mins: 900, pause_on_pending: true, active: true}
  writes: {4: {target_mins: 900}}
update_sla_definition: {call: {sla_def_id: 3, target_mins: 480}, writes: {3: {target_mins: 480}}}
total_sum_of_target_mins_per_priority: {call: {}, answers: {high: 255, low: 600}}
average_target_mins_per_priority: {call: {priority_list: [high]}, answers: {high: 127.5}}
find_case_slas: {call: {has_breached: true}, finds: [1]}
link_new_case_sla:
  call: {case_id: 3, sla_def_id: 1, stage: in_progress}
  writes: {3: {start_time: *now, breach_time: null, has_breached: false}}
update_case_sla_details: {call: {case_sla_id: 2, stage: paused}, writes: {2: {stage: paused}}}
delete_case_slas: {call: {case_id: 1}, deletes: [1], answers: *one}
find_stage_wise_breached_case_sla_counts: {call: {}, answers: {completed: 1}}

find_interactions: {call: {started_at_before: "2026-03-01"}, finds: [1, 2]}
register_new_interaction: {call: {channel: email, status: open}, writes: {4: {started_at: *now, ended_at: null}}}
update_interaction: {call: {interaction_id: 2, status: handled}, writes: {2: {status: handled}}}
count_interaction_by_status: {call: {}, answers: {open: 2, closed: 1}}
avg_interactions_per_case_by_status: {call: {}, answers: {open: 2, closed: 1}}

retrieve_knowledge: {call: {search_text: DEAD till, limit: 7}, finds: [2, 1]}
create_knowledge:
  call: {title: Paper, body: Load it., state: draft, visibility: internal, owner_id: 2}
  writes: {4: {kb_number: KB-0000004}}
update_knowledge: {call: {knowledge_id: 2, state: published}, writes: {2: {state: published}}}
find_case_knowledge_linkages: {call: {used_as: resolution}, finds: [2]}
link_case_knowledge: {call: {case_id: 1, knowledge_id: 2, used_as: applied}, writes: {3: {used_as: applied}}}
updated_linked_case_knowledge: {call: {case_kb_id: 1, used_as: applied}, writes: {1: {used_as: applied}}}
delete_case_knowledge_linkages: {call: {knowledge_id: 1}, deletes: [1, 2], answers: {deleted: 2}}

find_notifications: {call: {type: update}, finds: [1, 3]}
send_notification: {call: {case_id: 3, email: anyone@else.example, type: report}, writes: {4: {status: success}}}
update_notification: {call: {notification_id: 3, status: success}, writes: {3: {status: success}}}
delete_notifications: {call: {case_id: 1}, deletes: [1, 2], answers: {deleted: 2}}
count_notifications_by_status: {call: {}, answers: {success: 2, failed: 1}}
count_notifications_by_type: {call: {type: [update, report]}, answers: {update: 2, report: 0}}
count_notifications_by_case: {call: {case_id: 1}, answers: {count: 2}}
avg_notifications_by_case: {call: {}, answers: {average: 1.5}}
