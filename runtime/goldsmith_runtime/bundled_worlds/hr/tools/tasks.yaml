# Tasks

list_hr_case_tasks:
  about: Search the tasks that cases are broken into. People, groups and services are given by name.
  list: hr_case_task
  find:
    - hr_case_task_id
    - number
    - parent_case
    - status
    - task_type
    - assignment_group: &named {named: true}
    - assigned_to: *named
    - hr_service: *named
    - short_description: contains
    - worknotes: contains
    - external_url: contains
    - active
  names: true
  answer: {tasks: $rows, total_count: $count}

create_hr_case_task:
  about: Add a task, usually to a case. It gets a number that holds today's date.
  create: hr_case_task
  permission: hr_case_tasks
  set:
    - short_description!
    - status!
    - parent_case
    - task_type
    - assignment_group: *named
    - assigned_to: *named
    - hr_service: *named
    - external_url
    - worknotes
    - active
  values: {number: "replace($new.number, '-', strftime('-%Y%m%d-', $now))"}
  names: true

update_hr_case_task:
  about: Change a task. Its case and its checklist stay as they are.
  update: hr_case_task
  permission: hr_case_tasks
  find: hr_case_task_id!
  set:
    - status
    - assignment_group: *named
    - assigned_to: *named
    - worknotes
    - short_description
    - task_type
    - hr_service: *named
    - external_url
    - active
    - parent_case
    - number: {about: A new number for the task.}
  names: true

count_case_task_for_assignment_group:
  about: Count a group's tasks.
  count: hr_case_task
  find: [assignment_group_id!: {column: assignment_group, exists: true}, statuses: {column: status, many: true}]
  answer: {assignment_group_id: ":assignment_group_id", count: $value}

# Checklists

list_checklists:
  about: Search the checklist items of tasks.
  list: checklist
  find: [checklist_id, case_task_id, checklist_item_description: contains, checked]
  answer: {checklists: $rows, total_count: $count}

create_checklist:
  about: Add one item to a task's checklist.
  create: checklist
  permission: checklists
  set: [case_task_id!, checklist_item_description!, checked]

update_checklist:
  about: Tick, untick, reword or move a checklist item.
  update: checklist
  permission: checklists
  find: checklist_id!
  set: [checked, checklist_item_description, case_task_id]
