find_incident_by_id:
  about: Get one incident by id, such as INC_001. For the number that people quote, use find_incident_by_number.
  get: incident
  find: incident_id!

find_incident_by_number:
  about: Get an incident by the number that people quote. Where organisations share a number, your own comes first.
  get: incident
  find: number!

list_incidents:
  about: Search incidents. An incident must match every filter given, and text must match in full.
  list: incident
  find: [incident_id, number, called_id: {column: caller_id}, short_description, description, status, category, channel,
         impact, urgency, priority, assigned_to, assignment_group, service, service_offering, configuration_item,
         worknotes, on_hold_reason, resolution_code, resolution_notes, resolved_by, resolved, close_notes,
         parent_incident, problem, change_request, caused_by_change, incident_template,
         created_after: after, created_before: until]

get_incidents_assigned_to:
  about: List the incidents assigned to a user, to a group, or to both at once. With neither, list them all.
  list: incident
  find: [assigned_to, assignment_group]

create_incident:
  about: Open an incident for a caller. It belongs to the caller's organisation.
  create: incident
  set: [caller_id!, short_description!, description, status, category, channel, impact, urgency, priority, assigned_to,
        assignment_group, service, service_offering, configuration_item, worknotes, on_hold_reason, resolution_code,
        resolution_notes, resolved_by, resolved, close_notes, parent_incident, problem, change_request,
        caused_by_change, incident_template]
  values: {org_id: SELECT org_id FROM users WHERE user_id = :caller_id}

update_incident:
  about: Change an incident. What you leave out stays as it is, and new notes replace the old ones.
  update: incident
  find: incident_id!
  set: [status, impact, urgency, priority, assigned_to, assignment_group, worknotes, on_hold_reason, resolution_code,
        resolution_notes, resolved_by, resolved, close_notes, short_description, description, category, channel,
        caller_id, service, service_offering, configuration_item, parent_incident, problem, change_request,
        caused_by_change, incident_template, number]

get_count_of_incident_priority_wise:
  about: Count the incidents of each priority.
  count: incident
  inputs: {priority_list: {column: priority, many: true, about: The priorities to count. By default all that are in use.}}
  sql: |
    WITH counted AS (SELECT priority, count(*) AS incidents FROM incident GROUP BY priority)
    SELECT * FROM counted WHERE :priority_list IS NULL
    UNION ALL
    SELECT value, coalesce(incidents, 0) FROM json_each(:priority_list) LEFT JOIN counted ON priority = value
  answer: $pairs

count_incident_for_assignment_group:
  about: Count the incidents assigned to a group, or only those of one status, priority or channel.
  count: incident
  find: [assignment_group_id!: {column: assignment_group, exists: true}, status, priority, channel]
  answer: {":assignment_group_id": $value}

# Parents and children

list_child_incidents:
  about: List the links from an incident to its children.
  list: child_incident
  find: parent_incident!

find_parent_incident:
  about: Get the link from a child incident to its parent.
  get: child_incident
  find: child_incident!

add_child_incident:
  about: Link an incident to a parent incident, as its child.
  create: child_incident
  set: [parent_incident!, child_incident!]
  unique: &pair [[parent_incident, child_incident]]
  guards: &no_loop
    - refuse: $new.parent_incident = $new.child_incident
      say: $new.child_incident cannot be its own child. Give two different incidents.
    - refuse: |
        EXISTS (SELECT 1 FROM child_incident
                WHERE parent_incident = $new.child_incident AND child_incident = $new.parent_incident
                  AND child_incident_mapping_id <> $new.child_incident_mapping_id)
      say: $new.parent_incident is already a child of $new.child_incident. Remove that link first.

add_child_incidents:
  about: Link several incidents to one parent incident. If any link is refused, none is made.
  create: child_incident
  set: [parent_incident!, child_incidents!: {column: child_incident, many: true}]
  unique: *pair
  guards: *no_loop

update_child_incident:
  about: Point an existing link at another parent incident or another child.
  update: child_incident
  find: child_incident_mapping_id!
  set: [parent_incident!, child_incident!]
  unique: *pair
  guards: *no_loop

remove_child_incident:
  about: Unlink a child incident from its parent. Give the link's id, which then decides alone, or both incidents.
  delete: child_incident
  find: [child_incident_mapping_id, parent_incident, child_incident]
  needs: [child_incident_mapping_id, [parent_incident, child_incident]]
  decides: child_incident_mapping_id
  answer: {message: $old.child_incident is no longer a child of $old.parent_incident.}
