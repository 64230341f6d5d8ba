get_user: {call: {user_id: "2"}, finds: [2]}
get_user_using_email: {call: {email: PIA@birch.example}, finds: [3]}
get_user_using_name: {call: {first_name: Pia, last_name: Lund}, finds: [3]}
list_users: {call: {order_by: last_name, order_direction: desc, offset: 0}, finds: [1, 2, 3, 4]}
add_new_user:
  call: {first_name: Kit, last_name: O'Roe, email: kit@birch.example, role: agent}
  writes:
    7: {active: true, org_id: 1, created_at: &now "2026-03-02 09:00:00", updated_at: *now}
    user_role 7:3:1: {created_at: *now}
update_user_details:
  call: {user_id: 3, role: agent}
  writes: {3: {role: agent, updated_at: *now}, user_role 3:3:1: {role_id: 3}}
  deletes: [user_role 3:4:1]
find_group_by_name: {call: {name: Payroll}, finds: [2]}
list_user_groups: {call: {type: Service Desk}, finds: [1]}
add_new_user_group: {call: {name: Alder Desk, type: IT Support}, writes: {4: {org_id: 1, active: true}}}
update_user_group: {call: {group_id: 2, active: true}, writes: {2: {active: true}}}
list_group_members: {call: {group_id: 1}, finds: [1, 2]}
add_new_group_member: {call: {group_id: 2, user_id: 2}, writes: {3: {group_id: 2, user_id: 2}}}
remove_group_membership: {call: {group_id: 1, user_id: 2}, deletes: [2], finds: [2]}

get_hr_profile_by_id: {call: {hr_profile_id: 3}, finds: [3]}
get_users_hr_profile: {call: {user_id: 3}, finds: [2]}
get_hr_profile_by_personal_email: {call: {personal_email: O@home.example}, finds: [3]}
fetch_hr_profile_by_number: {call: {number: HR-002}, finds: [2]}
fetch_hr_profiles: {call: {employment_end_date: "null"}, finds: [1, 2]}
onboard_new_hr_profile:
  call: {user_id: 4, personal_email: r@home.example, national_tax_id: "104", manager: 3, dob: "1999-12-31"}
  writes: {5: {number: HR-005, national_tax_id: TAX-1-104, dob: "1999-12-31 00:00:00"}}
update_hr_profile:
  call: {user_id: 3, personal_email: new@home.example, national_tax_id: "222"}
  writes: {2: {personal_email: new@home.example, national_tax_id: TAX-1-222}}
offboard_hr_profile: {call: {number: HR-002}, writes: {2: {employment_end_date: &today "2026-03-02 00:00:00"}}}
offboard_hr_profiles: {call: {type: contractor}, writes: {2: {employment_end_date: *today}}, finds: [2]}

get_hr_service_by_name: {call: {service_name: Portal}, finds: [2]}
find_hr_services: {call: {topic_detail: ERROR}, finds: [1]}
create_new_hr_service:
  call: {service_name: Bonus, fulfillment_type: workflow, topic_detail: Pay errors, hr_criteria: Private}
  writes: {3: {topic_detail: 1, hr_criteria: 2, service_template: null}}
update_hr_service:
  call: {hr_service_id: 1, service_template: Unlock, hr_criteria: ""}
  writes: {1: {service_template: 2, hr_criteria: null}}
delete_hr_service: {call: {hr_service_id: 1, service_name: Payslip}, writes: {1: {active: false}}}
get_topic_details: {call: {topic_category: tool}, finds: [2]}
add_new_topic_detail: {call: {name: Bonuses, topic_category: Pay}, writes: {3: {topic_category: 1}}}
update_topic_detail: {call: {topic_detail_id: 2, topic_category: Pay}, writes: {2: {topic_category: 1}}}
get_topic_categories: {call: {coe_type: Payroll}, finds: [1]}
add_new_topic_category: {call: {name: Perks, coe_type: Total Rewards}, writes: {3: {name: Perks}}}
update_topic_category: {call: {topic_category_id: 2, active: true}, writes: {2: {active: true}}}
get_service_template_by_name: {call: {name: unlock}, finds: [2]}
get_service_templates: {call: {active: true}, finds: [1]}
create_new_service_template:
  call: {name: Starter, coe_type: HRIT, change_request_values: {short_description: Set up, category: joiners}}
  writes: {3: {change_request_values: '{"short_description": "Set up", "category": "joiners"}'}}
update_service_template:
  call: {service_template_id: 1, change_request_values: {category: pay}}
  writes: {1: {change_request_values: '{"category": "pay"}'}}

list_hr_criteria: {call: {users: "2, 4"}, finds: [1]}
register_hr_criteria: {call: {name: Two eyes, type: approval, users: "3,1"}, writes: {3: {users: "[1, 3]"}}}
update_hr_criteria: {call: {hr_criteria_id: 1, users: "4"}, writes: {1: {users: "[4]"}}}
list_skills: {call: {active: true}, finds: [1]}
add_new_skill: {call: {name: Pensions}, writes: {4: {name: Pensions, active: true}}}
update_skill: {call: {skill_id: 2, active: true}, writes: {2: {active: true}}}
list_user_skills: {call: {user: 1}, finds: [2]}
add_new_skill_to_user: {call: {skill: 2, user: 2}, writes: {3: {skill: 2, user: 2}}}
remove_user_skills: {call: {user_skill_id: 1}, deletes: [1], finds: [1]}
list_assignment_rules: {call: {name: pay}, finds: [1, 2]}
add_new_assignment_rule:
  call: {name: Visas, based_on_skills: [2, 1, 2], users: [3]}
  writes: {3: {based_on_skills: "[1, 2]", users: "[3]", active: false, based_on_priority: planning}}
update_assignment_rules: {call: {assignment_rule_id: 1, users: []}, writes: {1: {users: null}}}
list_escalation_rules: {call: {escalate_from: 1}, finds: [1]}
add_new_escalation_rule: {call: {escalate_from: 2, escalate_to: 1}, writes: {2: {escalate_from: 2}}}
remove_escalation_rule: {call: {escalation_rule_id: 1}, deletes: [1], finds: [1]}

find_hr_case_by_number: {call: {number: HRC0000712}, finds: [2]}
list_hr_cases: {call: {approver: Ines Vale}, finds: [1, 2]}
get_cases_assigned_to: {call: {assigned_to: Omar Ost}, finds: [1]}
find_my_cases_to_approve: {call: {}, finds: [1]}
create_new_hr_case:
  call: {short_description: New desk, coe_type: HRIT, opened_for: Pia Lund, assigned_to: Omar Ost, skills: [2]}
  writes:
    4: {number: HRC0000714, status: draft, priority: planning, opened_for: 2, opened_by: 1, assigned_to: 2, skills: "[2]"}
update_hr_case:
  call: {hr_case_id: 1, number: HRC0000711, assignment_group: Payroll}
  writes: {1: {assignment_group: 2}}
get_count_of_case_priority_wise: {call: {priority_list: [high, low]}, answers: {high: 1, low: 0}}
count_case_for_assignment_group: {call: {assignment_group_id: 1}, answers: &two {assignment_group_id: 1, count: 2}}

list_hr_case_tasks: {call: {assignment_group: Front Desk}, finds: [1, 2]}
create_hr_case_task:
  call: {short_description: Pay it, status: ready, parent_case: 1, hr_service: Payslip}
  writes: {3: {number: TASK-20260302-0003, hr_service: 1, active: true}}
update_hr_case_task: {call: {hr_case_task_id: 1, assigned_to: Ravi Das}, writes: {1: {assigned_to: 4}}}
count_case_task_for_assignment_group: {call: {assignment_group_id: 1}, answers: *two}
list_checklists: {call: {checked: false}, finds: [2]}
create_checklist: {call: {case_task_id: 1, checklist_item_description: Sign}, writes: {3: {checked: false}}}
update_checklist: {call: {checklist_id: 2, checked: true}, writes: {2: {checked: true}}}

list_surveys: {call: {}, finds: [1, 2]}
create_survey: {call: {question_2: Happy}, writes: {3: {question_1: null, question_2: Happy}}}
update_survey: {call: {survey_id: 2, question_2: Come back}, writes: {2: {question_1: Why leave, question_2: Come back}}}
list_survey_instances: {call: {assigned_to: 3}, finds: [1, 2]}
create_survey_instance: {call: {survey_id: 1, case_task_id: 2, assigned_to: 2}, writes: {3: {answer_1: null}}}
update_survey_instance: {call: {survey_instance_id: 2, answer_1: Moving}, writes: {2: {answer_1: Moving}}}

retrieve_knowledge_articles: {call: {body: TOP LINE}, finds: [1]}
create_knowledge_article:
  call: {title: Pensions}
  writes: {3: {kb_number: KB-003, state: published, visibility: internal}}
update_knowledge_article: {call: {kb_number: KB-002, state: published}, writes: {2: {state: published}}}
find_hr_case_knowledge_links: {call: {used_as: applied}, finds: [2]}
link_knowledge_to_hr_case: {call: {hr_case_id: 2, knowledge_id: 1}, writes: {3: {used_as: suggested}}}
remove_knowledge_link_to_hr_case: {call: {hr_case_id: 1}, deletes: [1, 2]}

find_notifications: {call: {sys_created_on: "2026-02-05"}, finds: [2, 3]}
find_notifications_for_email: {call: {email: pia@birch.example}, finds: [1]}
find_notifications_sent_for_incident: {call: {hr_case_id: 1}, finds: [1, 2, 3]}
send_notification: {call: {hr_case_id: 2, email: pia@birch.example}, writes: {5: {type: other, status: null}}}
update_notification: {call: {notification_id: 3, status: ready}, writes: {3: {status: ready}}}
delete_notifications: {call: {type: alert}, deletes: [2, 3], answers: {deleted_count: 2}}
count_notifications_by_status: {call: {}, answers: {ready: 2, draft: 1}}
count_notifications_by_type: {call: {type: [alert, report]}, answers: {alert: 2, report: 0}}
count_notifications_by_case: {call: {case_ids: [1, 3]}, answers: {count: 3}}
avg_notifications_by_case: {call: {}, answers: {average: 1.5}}
