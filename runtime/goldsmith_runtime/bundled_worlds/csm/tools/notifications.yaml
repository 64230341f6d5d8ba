find_notifications:
  about: Search the notifications that have been sent about cases.
  list: notification
  find: [notification_id, case_id, knowledge_id, email, type, status, sys_created_on]

send_notification:
  about: Email someone about a case, with an article attached if you name one.
  create: notification
  set:
    - case_id!
    - email!: &recipient
        about: The email address to send it to.
        references: user.email
        exists: false
        format: {glob: "?*@?*.?*", never: ["* *", "*@*@*"], example: ada@example.com}
    - type!
    - knowledge_id
  values: {status: "'success'"}

update_notification:
  about: Correct the record of a notification. Nothing is sent again.
  update: notification
  find: notification_id!
  set: [status, type, email: *recipient, case_id, knowledge_id]
  repeatable: true

delete_notifications:
  about: Delete every notification that matches the filters.
  delete: notification
  find:
    - notification_id
    - case_id
    - knowledge_id
    - email
    - type
    - status
    - sys_created_on
    - created_after: after
    - created_before: before
  answer: {deleted: $count}

count_notifications_by_status:
  about: Count notifications for each delivery status, or for one.
  count: notification
  find: status
  by: status

count_notifications_by_type:
  about: Count notifications for each type, or for those listed.
  count: notification
  find: {type: {many: true}}
  by: type

count_notifications_by_case:
  about: Count the notifications about one case, or about all.
  count: notification
  find: case_id

avg_notifications_by_case:
  about: The mean number of notifications among the cases that have any, or the number for one case.
  count: notification
  find: {case: {column: case_id}}
  measure: round(1.0 * count(*) / max(count(DISTINCT case_id), 1), 2)
  answer: {average: $value}
