find_change_by_number:
  about: Get a change request by its number. Where organisations share a number, your own comes first.
  get: change
  find: number!

list_changes:
  about: Search change requests. A change must match every filter given.
  list: change
  find: [change_id, number, short_description: contains, description: contains, status, category, impact, risk,
         priority, requested_by, assigned_to, assignment_group, service, service_offering, configuration_item,
         implementation_plan: contains, testing_plan: contains, close_code, close_notes: contains,
         created_after: after, created_before: until]
  answer: &changes {changes: $rows, total_count: $count}

get_changes_assigned_to:
  about: List the change requests assigned to a user, to a group, or to both at once. Give at least one.
  list: change
  find: [assigned_to, assignment_group]
  needs: [assigned_to, assignment_group]
  answer: *changes

create_change:
  about: Raise a change request in your own name.
  create: change
  set: [short_description!, status!, impact!, risk!, priority!, category, description, implementation_plan,
        testing_plan, cab_required, assigned_to, assignment_group, service, service_offering, configuration_item,
        close_code, close_notes]
  values: {requested_by: $user.user_id}

update_change:
  about: Change the fields of a change request. What you leave out stays as it is.
  update: change
  find: change_id!
  set: [status, impact, risk, priority, category, assigned_to, assignment_group, cab_required, implementation_plan,
        testing_plan, close_code, close_notes, short_description, description, requested_by, service,
        service_offering, configuration_item, number]
  unique: [[org_id, number]]

# The incidents and problems that a change deals with

list_change_request_mappings:
  about: Search the links from change requests to incidents and problems, newest first.
  list: change_request_mapping
  find: [change_request_mapping_id, change_id, incident_id, problem_id, created_after: from, created_before: until]
  order: created_at DESC
  answer: &links {change_request_mappings: $rows, total_count: $count}

find_change_request_mappings_for_incident:
  about: List an incident's links to change requests, newest first.
  list: change_request_mapping
  find: {incident_id!: {exists: true}}
  order: created_at DESC
  answer: *links

find_change_request_mappings_for_problem:
  about: List a problem's links to change requests, newest first.
  list: change_request_mapping
  find: {problem_id!: {exists: true}}
  order: created_at DESC
  answer: *links

map_change_request:
  about: Link a change request to the incident or the problem that it deals with, or to one of each.
  create: change_request_mapping
  set: [change_id!, incident_id, problem_id]
  needs: [incident_id, problem_id]
  unique: [[org_id, change_id, incident_id], [org_id, change_id, problem_id]]

delete_change_request_mappings:
  about: Remove every link of a change request that matches all the filters. Give at least one.
  delete: change_request_mapping
  find: [change_request_mapping_id, change_id, incident_id, problem_id]
  answer: {deleted_count: $count, deleted_mappings: $rows, message: These links are removed.}
