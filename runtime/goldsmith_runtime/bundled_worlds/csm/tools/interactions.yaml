find_interactions:
  about: Search the log of calls, emails, chats and other dealings with customers.
  list: interaction
  find:
    - interaction_id
    - channel
    - account_id
    - contact_id
    - case_id
    - interacted_user
    - status
    - started_at
    - started_at_after: {column: started_at, match: after}
    - started_at_before: {column: started_at, match: before}
    - ended_at
    - ended_at_after: {column: ended_at, match: after}
    - ended_at_before: {column: ended_at, match: before}
    - created_after: after
    - created_before: before

register_new_interaction:
  about: Log a call, an email, a chat or another dealing with a customer.
  create: interaction
  set:
    - channel!
    - status!
    - account_id
    - contact_id
    - case_id
    - interacted_user
    - started_at: {about: When it began. By default now.}
    - ended_at
  values: {started_at: "coalesce(:started_at, $now)"}
  guards: &in_order
    - refuse: :ended_at < :started_at
      say: The interaction would end at :ended_at, before it starts at :started_at.

update_interaction:
  about: Change a logged interaction.
  update: interaction
  find: interaction_id!
  set: [status, started_at, ended_at, channel, account_id, contact_id, case_id, interacted_user]
  repeatable: true
  guards: *in_order

count_interaction_by_status:
  about: Count interactions for each status.
  count: interaction
  find: [account_id, contact_id, case_id, channel]
  by: status

avg_interactions_per_case_by_status:
  about: For each status, the mean number of interactions among the cases that have any in that status.
  count: interaction
  find: [account_id, contact_id, channel]
  only: case_id IS NOT NULL
  by: status
  measure: round(1.0 * count(*) / count(DISTINCT case_id), 2)
