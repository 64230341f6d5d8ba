find_hr_case_by_number:
  about: Get the HR case that has this number, such as HRC0000042.
  get: hr_case
  find: number!
  names: true

list_hr_cases:
  about: Search HR cases. People, groups, services and criteria are given by name.
  list: hr_case
  find:
    - hr_case_id
    - number
    - status
    - priority
    - opened_for: &named {named: true}
    - opened_by: *named
    - hr_service: *named
    - coe_type
    - source
    - assignment_group: *named
    - assigned_to: *named
    - short_description: contains
    - worknotes: contains
    - skills: &skills {type: integer, many: true, references: skill.skill_id}
    - approval_criteria: *named
    - approver: *named
    - request_status
    - account_number: contains
    - account_type
    - created_after: after
    - created_before: before
  inputs: {limit: {type: integer, min: 1, max: 100, about: The most cases to give. By default 50.}}
  limit: coalesce(:limit, 50)
  names: true
  answer: &cases {cases: $rows, total_count: $total}

get_cases_assigned_to:
  about: List the cases of a group, of a person or of both, in any status.
  list: hr_case
  find: [assignment_group: *named, assigned_to: *named]
  needs: any
  names: true
  answer: *cases

find_my_cases_to_approve:
  about: List the cases whose approval has been requested from you.
  list: hr_case
  only: approver = $user.user_id AND request_status = 'requested'
  names: true
  answer: *cases

create_new_hr_case:
  about: Open an HR case in your name. It gets a number. People and the group are given by name.
  create: hr_case
  permission: hr_cases
  set:
    - short_description!: &line {max: 120}
    - coe_type!
    - opened_for: *named
    - hr_service
    - status
    - priority
    - source
    - assignment_group: *named
    - assigned_to: *named
    - worknotes: *line
    - skills: *skills
    - approval_criteria
    - approver: *named
    - request_status
    - account_number: *line
    - account_type
  values: {opened_by: SELECT hr_profile_id FROM hr_profile WHERE user_id = $user.user_id}
  names: true

update_hr_case:
  about: >-
    Change one HR case. What you leave out stays as it is, and work notes are replaced. The number and the two dates
    only make sure of the case: if it does not fit them, nothing changes.
  update: hr_case
  permission: hr_cases
  find: [hr_case_id!, number, created_after: after, created_before: before]
  set:
    - status
    - priority
    - assignment_group: *named
    - assigned_to: *named
    - worknotes: *line
    - request_status
    - approver: *named
    - approval_criteria
    - short_description: *line
    - opened_for: *named
    - hr_service
    - coe_type
    - source
    - skills: *skills
    - account_number: *line
    - account_type
  names: true

get_count_of_case_priority_wise:
  about: Count cases for each priority, or for those listed.
  count: hr_case
  find: {priority_list: &priorities {column: priority, many: true}}
  by: priority

count_case_for_assignment_group:
  about: Count a group's cases.
  count: hr_case
  find:
    - assignment_group_id!: {column: assignment_group, exists: true}
    - statuses: {column: status, many: true}
    - priority_list: *priorities
    - source
  answer: {assignment_group_id: ":assignment_group_id", count: $value}
