# Definitions

find_sla_definitions:
  about: Search the targets for responding to cases and for resolving them.
  list: sla_definition
  find:
    - sla_def_id
    - name: contains
    - metric
    - target_mins
    - pause_on_pending
    - applies_to_priority
    - active
    - created_after: after
    - created_before: before
  omit: sys_updated_on

add_new_sla_definition:
  about: Add a response or resolution target, under a name that is not in use.
  create: sla_definition
  set: [name!, metric!, target_mins!: {min: 1}, pause_on_pending!, applies_to_priority, active!]
  unique: [name]

update_sla_definition:
  about: Change an SLA definition, or switch it on or off. SLAs that are already running keep their times.
  update: sla_definition
  find: sla_def_id!
  set: [name, metric, target_mins: {min: 1}, pause_on_pending, applies_to_priority, active]
  unique: [name]
  repeatable: true

total_sum_of_target_mins_per_priority:
  about: Add up the target minutes of the SLA definitions for each priority, or for one.
  count: sla_definition
  find: {priority: {column: applies_to_priority}}
  by: applies_to_priority
  measure: sum(target_mins)

average_target_mins_per_priority:
  about: The mean target minutes of the SLA definitions for each priority, or for those listed.
  count: sla_definition
  find: {priority_list: {column: applies_to_priority, many: true}}
  by: applies_to_priority
  measure: round(avg(target_mins), 2)

# The SLAs of a case

find_case_slas:
  about: Search the SLAs that have been started for cases.
  list: case_sla
  find: &filters [case_sla_id, case_id, sla_def_id, stage, start_time, breach_time, has_breached, completed_time]

link_new_case_sla:
  about: Start an SLA for a case. Its breach time is not worked out for you.
  create: case_sla
  set:
    - case_id!
    - sla_def_id!
    - stage!
    - start_time: {about: When the SLA starts to run. By default now.}
    - breach_time
    - has_breached
    - completed_time
  values: {start_time: "coalesce(:start_time, $now)"}

update_case_sla_details:
  about: Pause, resume, complete, cancel or correct a case's SLA.
  update: case_sla
  find: case_sla_id!
  set: [stage, completed_time, start_time, breach_time, has_breached, case_id, sla_def_id]
  repeatable: true

delete_case_slas:
  about: Delete every case SLA that matches the filters.
  delete: case_sla
  find: *filters
  answer: {deleted: $count}

find_stage_wise_breached_case_sla_counts:
  about: Count the breached SLAs in each stage, or in one.
  count: case_sla
  find: stage
  only: has_breached
  by: stage
