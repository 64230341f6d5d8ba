search_cases:
  about: Search customers' cases. A case must match every filter given.
  list: customer_case
  find:
    - case_id
    - number
    - account_id
    - contact_id
    - product_id
    - installed_product_id
    - channel
    - priority
    - state
    - short_description: contains
    - escalation
    - escalation_reason
    - reopen_count
    - closed_on: {about: Closed on this day., where: date(closed_on) = date(:closed_on)}
    - created_after: after
    - created_before: before

get_cases_assigned_to:
  about: List the cases of a group, of a person or of both, in any state.
  list: customer_case
  find: [assignment_group_id, assigned_to]
  needs: any
  omit: [escalation, escalation_reason, reopen_count, sys_updated_on, closed_on]

create_new_case:
  about: Open a case for an account's contact. It gets a number, but no SLA or interaction.
  create: customer_case
  set:
    - account_id!
    - contact_id!
    - short_description!
    - channel!
    - priority!
    - state!
    - product_id
    - installed_product_id
    - assignment_group_id
    - assigned_to
    - escalation
    - escalation_reason
    - reopen_count: {min: 0}
    - closed_on
  guards: &staff_only
    - refuse: (SELECT role FROM user WHERE user_id = :assigned_to) = 'customer'
      say: User :assigned_to is a customer. Assign the case to a member of staff.

update_case:
  about: Change a case. What you leave out stays as it is, its SLAs and closing time too. Empty text clears a field.
  update: customer_case
  find: case_id!
  set:
    - state
    - priority
    - assignment_group_id
    - assigned_to
    - escalation
    - escalation_reason
    - short_description
    - channel
    - account_id
    - contact_id
    - product_id
    - installed_product_id
    - reopen_count: {min: 0}
    - closed_on
  repeatable: true
  guards: *staff_only

assign_case_to_user:
  about: Give a case to a member of staff. Its group and its state stay as they are.
  update: customer_case
  find: case_id!
  set: {assigned_to_user_id!: {column: assigned_to}}
  repeatable: true
  guards:
    - refuse: (SELECT role FROM user WHERE user_id = $new.assigned_to) = 'customer'
      say: User $new.assigned_to is a customer. Assign the case to a member of staff.
  answer: {assignment_status: success, assigned_to: $new.assigned_to, assigned_at: $now}

set_case_assignment_group:
  about: Route a case to a group. Its assignee and its state stay as they are.
  update: customer_case
  find: case_id!
  set: assignment_group_id!
  repeatable: true
  answer: {status: success, assignment_group_id: $new.assignment_group_id, set_at: $now}

# Reports

count_case_by_state:
  about: Count cases for each state.
  count: customer_case
  find: [account_id, product_id, assignment_group_id, assigned_to, priority, channel]
  by: state

get_count_of_cases_priority_wise:
  about: Count cases for each priority, or for one.
  count: customer_case
  find: priority
  by: priority

get_channel_wise_case_count:
  about: Count cases for each channel, or for one.
  count: customer_case
  find: channel
  by: channel

count_case_for_assignment_group:
  about: Count a group's cases.
  count: customer_case
  find: [assignment_group_id!, state, priority, channel, account_id, product_id]

get_average_case_reopen_count:
  about: The mean number of times that a case has been reopened.
  count: customer_case
  find: [channel, priority, state]
  measure: &reopenings round(coalesce(avg(reopen_count), 0), 2)
  answer: {average: $value}

avg_reopen_count_for_assignment_group:
  about: The mean number of times that a group's cases have been reopened.
  count: customer_case
  find: [assignment_group_id!, state, priority, channel]
  measure: *reopenings
  answer: {average: $value}
