list_users:
  about: Search the staff, with their roles, managers and limits.
  list: user
  find: [user_id, first_name: ignoring_case, last_name: ignoring_case, role, manager_id, active]
  names: true

set_user_limits:
  about: Change how much a colleague may approve, or the discount that they may give.
  update: user
  permission: set_limits
  find: user_id!
  set: [approval_limit: {min: 0}, discount_limit: {min: 0, max: 100}]
  guards:
    - refuse: $old.user_id = $user.user_id
      say: Nobody changes their own limits. Ask another controller.
    - refuse: :approval_limit > $user.approval_limit OR :discount_limit > $user.discount_limit
      say: You cannot grant a limit above your own.

list_cost_centres:
  about: Search cost centres, with the budget holder of each.
  list: cost_centre
  find: [name: contains, owner_id, active]
  names: true

list_settings:
  about: List the tolerances that the system applies.
  list: setting

send_notification:
  about: Notify a colleague about a record. The system sends none by itself.
  create: notification
  set:
    - recipient_id!
    - kind!
    - document!: {tidy: trim, about: "The id of the record that it is about, such as REQ-0012, or a period's month."}
    - message
  values: {sender_id: $user.user_id}
  guards:
    - refuse: NOT (SELECT active FROM user WHERE user_id = :recipient_id)
      say: :recipient_id has left, and gets no notifications.

list_notifications:
  about: Search the notifications that have been sent.
  list: notification
  find: [recipient_id, kind, document]
  names: true

list_audit_trail:
  about: Search the record of who changed what, newest first. The system writes it, and nobody can edit it.
  list: audit_entry
  find:
    - record: {column: row_key, match: contains, about: "A record's id, such as PO-0012. Finds its lines too."}
    - user_id
    - tool
    - since: from
  inputs: {limit: {type: integer, min: 1, max: 200, about: The most entries to give. By default 50.}}
  order: audit_entry_id DESC
  limit: coalesce(:limit, 50)
  names: true
  answer: {entries: $rows, total_count: $total}
