find_notifications:
  about: Search notifications. A notification must match every filter given.
  list: notification
  find: [notification_id: {exists: true}, incident_id: {exists: true}, email: contains, type, status,
         created_after: after, created_before: until]
  answer: &notifications {notifications: $rows, count: $count}

find_notifications_for_email:
  about: List the notifications addressed to an email address. Refuses if there are none.
  list: notification
  find: {email!: {references: users.email}}
  must_find: true
  answer: *notifications

find_notifications_sent_for_incident:
  about: List the notifications about an incident. Refuses if there are none.
  list: notification
  find: incident_id!
  must_find: true
  answer: *notifications

send_notification:
  about: Send another user a notification about an incident.
  create: notification
  set: [incident_id!, email!: {references: users.email}, type, status, subject, message]
  guards:
    - refuse: :email = $user.email
      say: :email is your own address. A notification goes to someone else.

update_notification:
  about: Change a notification. What you leave out stays as it is.
  update: notification
  find: notification_id!
  set: [incident_id, email: {references: users.email}, type, status, subject, message]

delete_notifications:
  about: Delete one notification.
  delete: notification
  find: notification_id!
  answer: {notification_id: $old.notification_id, message: $old.notification_id is deleted.}

# Figures

count_notifications_by_incident:
  about: Count the notifications about each incident.
  count: notification
  inputs: &incidents
    - incident_id: {many: true, about: The ids of the incidents to cover. By default all that have notifications.}
  sql: |
    SELECT incident_id, count(*) FROM notification WHERE :incident_id IS NULL GROUP BY incident_id
    UNION ALL
    SELECT value, (SELECT count(*) FROM notification WHERE incident_id = value) FROM json_each(:incident_id)
  answer: {metrics: $pairs}

average_notifications_by_incident:
  about: Work out the mean number of notifications for an incident, among incidents that have any.
  count: notification
  inputs: *incidents
  sql: |
    SELECT coalesce(round(1.0 * count(*) / count(DISTINCT incident_id), 2), 0.0) FROM notification
    WHERE :incident_id IS NULL OR incident_id IN (SELECT value FROM json_each(:incident_id))
  answer: {average: $value}

count_notifications_by_status:
  about: Count the notifications of each status.
  count: notification
  inputs: {status: {many: true, about: The statuses to count. By default all that are in use.}}
  sql: |
    WITH counted AS (SELECT status, count(*) AS total FROM notification WHERE status IS NOT NULL GROUP BY status)
    SELECT upper(status), total FROM counted WHERE :status IS NULL
    UNION ALL
    SELECT upper(value), coalesce(total, 0) FROM json_each(:status) LEFT JOIN counted ON status = value
  answer: {metrics: $pairs}

count_notifications_by_type:
  about: Count the notifications of each type.
  count: notification
  inputs: {type: {many: true, about: The types to count. By default all that are in use.}}
  sql: |
    WITH counted AS (SELECT type AS kind, count(*) AS total FROM notification WHERE type IS NOT NULL GROUP BY type)
    SELECT upper(kind), total FROM counted WHERE :type IS NULL
    UNION ALL
    SELECT upper(value), coalesce(total, 0) FROM json_each(:type) LEFT JOIN counted ON kind = value
  answer: {metrics: $pairs}
