# Definitions

find_sla_definition_by_name:
  about: Get the SLA definition with exactly this name. Where organisations share a name, your own comes first.
  get: sla_definition
  find: {name!: {references: sla_definition.name}}

find_sla_definitions:
  about: Search SLA definitions. A definition must match every filter given.
  list: sla_definition
  find: [sla_def_id, name: {references: sla_definition.name}, metric, target_mins, pause_on_pending,
         applies_to_priority, active, created_after: after, created_before: until]
  answer: {sla_definitions: $rows, total_count: $count}

add_new_sla_definition:
  about: Define a response or resolution target for your organisation, under a name that is not in use.
  create: sla_definition
  set: [name!, metric!, target_mins!, pause_on_pending!, active!, applies_to_priority, schedule]
  unique: [name]

update_sla_definition:
  about: Change an SLA definition. What you leave out stays as it is.
  update: sla_definition
  find: sla_def_id!
  set: [name, metric, target_mins, pause_on_pending, active, applies_to_priority, schedule]
  unique: [name]
  repeatable: [metric, applies_to_priority]

total_sum_of_target_mins_per_priority:
  about: Add up the target minutes of the SLA definitions of each priority.
  count: sla_definition
  inputs: &priorities
    - priority: {column: applies_to_priority, many: true, about: The priorities to cover. By default all that are in use.}
  sql: |
    WITH totals AS (SELECT applies_to_priority AS priority, sum(target_mins) AS minutes
                    FROM sla_definition WHERE applies_to_priority IS NOT NULL GROUP BY 1)
    SELECT upper(priority), minutes FROM totals WHERE :priority IS NULL
    UNION ALL
    SELECT upper(value), coalesce(minutes, 0) FROM json_each(:priority) LEFT JOIN totals ON priority = value
  answer: {metrics: $pairs}

average_target_mins_per_priority:
  about: Average the target minutes of the SLA definitions of each priority.
  count: sla_definition
  inputs: *priorities
  sql: |
    WITH averages AS (SELECT applies_to_priority AS priority, round(avg(target_mins), 2) AS minutes
                      FROM sla_definition WHERE applies_to_priority IS NOT NULL GROUP BY 1)
    SELECT upper(priority), minutes FROM averages WHERE :priority IS NULL
    UNION ALL
    SELECT upper(value), coalesce(minutes, 0.0) FROM json_each(:priority) LEFT JOIN averages ON priority = value
  answer: {metrics: $pairs}

# The SLAs that run on an incident

find_incident_slas:
  about: Search the SLAs attached to incidents, newest first. An SLA must match every filter given.
  list: incident_sla
  find: &attached [incident_sla_id, incident_id, sla_def_id, stage: {tidy: lower}, has_breached, created_after: from,
                   created_before: until]
  order: created_on DESC
  answer: {incident_slas: $rows, total_count: $count}

link_new_incident_sla:
  about: Start an SLA definition's clock on an incident. A definition is attached to an incident once.
  create: incident_sla
  set: [incident_id!, sla_def_id!, start_time: {about: When the clock starts. By default now.},
        stage: {tidy: lower}, has_breached, breach_time, completed_time]
  values: {start_time: "coalesce(:start_time, $now)"}
  unique: &once [[org_id, incident_id, sla_def_id]]

update_incident_sla_details:
  about: Change an incident's SLA, for example to pause it, complete it or mark it as breached.
  update: incident_sla
  find: incident_sla_id!
  set: [stage: {tidy: lower}, has_breached, start_time, breach_time, completed_time, incident_id, sla_def_id]
  unique: *once
  repeatable: stage

delete_incident_slas:
  about: Remove every incident SLA that matches all the filters. Give at least one.
  delete: incident_sla
  find: *attached

find_stage_wise_breached_incident_sla_counts:
  about: Count the breached incident SLAs at each stage. A stage with none is left out of the answer.
  count: incident_sla
  inputs: {stages: {column: stage, many: true, tidy: lower, about: The stages to count. By default all.}}
  sql: |
    SELECT 'SLAStage.' || upper(stage), count(*) FROM incident_sla
    WHERE has_breached AND (:stages IS NULL OR stage IN (SELECT value FROM json_each(:stages)))
    GROUP BY stage
  answer: {counts: $pairs}
