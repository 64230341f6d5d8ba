find_notifications:
  about: Search the notifications that have been sent about cases.
  list: notification
  find:
    - notification_id
    - hr_case_id
    - email
    - type
    - status
    - sys_created_on: &sent
        column: created_at
        about: Sent at this time, or on this day.
        where: :sys_created_on IN (datetime(created_at), datetime(date(created_at)))
  answer: &notifications {notifications: $rows, total_count: $count}

find_notifications_for_email:
  about: List the notifications that have been sent to one address.
  list: notification
  find: {email!: {references: user.email}}
  answer: *notifications

find_notifications_sent_for_incident:
  about: List the notifications that have been sent about one HR case.
  list: notification
  find: hr_case_id!
  answer: *notifications

send_notification:
  about: Notify a user of your organisation about a case.
  create: notification
  permission: notifications
  set: [hr_case_id!, email!: &recipient {references: user.email, about: The user's work email address.}, type, status]

update_notification:
  about: Correct the record of a notification. Nothing is sent again.
  update: notification
  permission: notifications
  find: notification_id!
  set: [status, type, email: *recipient, hr_case_id]

delete_notifications:
  about: Delete every notification that matches the filters.
  delete: notification
  permission: notifications
  find:
    - notification_id
    - hr_case_id
    - email
    - type
    - status
    - sys_created_on: *sent
    - created_after: after
    - created_before: before

count_notifications_by_status:
  about: Count notifications for each status, or for those listed.
  count: notification
  find: {status: {many: true}}
  by: status

count_notifications_by_type:
  about: Count notifications for each type, or for those listed.
  count: notification
  find: {type: {many: true}}
  by: type

count_notifications_by_case:
  about: Count the notifications about these cases, or about all.
  count: notification
  find: {case_ids: &cases {column: hr_case_id, many: true}}

avg_notifications_by_case:
  about: The mean number of notifications for these cases, or for all. A case with none counts too.
  count: hr_case
  find: {case_ids: *cases}
  measure: round(coalesce(avg((SELECT count(*) FROM notification WHERE hr_case_id = hr_case.hr_case_id)), 0), 2)
  answer: {average: $value}
