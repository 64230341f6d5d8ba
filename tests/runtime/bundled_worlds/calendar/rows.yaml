# The tests act as Ada, in New York. She is a writer on Ben's team calendar, and only sees when his own is busy.
users:
  - {user_id: U1, email: ada@birch.example, name: Ada Ash, timezone: America/New_York, static_token: key-one}
  - {user_id: U2, email: ben@birch.example, name: Ben Bay, timezone: Europe/Paris, static_token: key-two}
  - {user_id: U3, email: cy@alder.example, name: Cy Cole, static_token: key-three}
calendars:
  - {calendar_id: C1, user_id: U1, summary: Ada, time_zone: America/New_York, is_primary: true, <<: &made {created_at: "2026-01-05 09:00:00", updated_at: "2026-01-05 09:00:00"}}
  - {calendar_id: C2, user_id: U1, summary: Projects, time_zone: America/New_York, summary_override: Mine, <<: *made}
  - {calendar_id: C3, user_id: U2, summary: Ben, time_zone: Europe/Paris, is_primary: true, <<: *made}
  - {calendar_id: C4, user_id: U2, summary: Team, time_zone: Europe/Paris, <<: *made}
  - {calendar_id: C5, user_id: U1, summary: Old, deleted: true, <<: *made}
  - {calendar_id: C6, user_id: U1, summary: Quiet, hidden: true, <<: *made}
  - {calendar_id: C7, user_id: U3, summary: Cy, is_primary: true, <<: *made}
scopes:
  - {id: S1, type: user, value: ada@birch.example}
  - {id: S2, type: user, value: ben@birch.example}
  - {id: S3, type: user, value: cy@alder.example}
  - {id: S4, type: domain, value: birch.example}
acls:
  - {id: R1, calendar_id: C1, user_id: U1, scope_id: S1, role: owner, <<: &rule {<<: *made, etag: "1"}}
  - {id: R2, calendar_id: C2, user_id: U1, scope_id: S1, role: owner, <<: *rule}
  - {id: R3, calendar_id: C2, user_id: U1, scope_id: S2, role: reader, <<: *rule}
  - {id: R4, calendar_id: C2, user_id: U1, scope_id: S4, role: none, <<: *rule}
  - {id: R5, calendar_id: C3, user_id: U2, scope_id: S4, role: freeBusyReader, <<: *rule}
  - {id: R6, calendar_id: C4, user_id: U2, scope_id: S1, role: writer, <<: *rule}
  - {id: R7, calendar_id: C5, user_id: U1, scope_id: S1, role: owner, <<: *rule}
  - {id: R8, calendar_id: C6, user_id: U1, scope_id: S1, role: owner, <<: *rule}
recurring_events: [{recurring_event_id: SERIES_001}]
events:
  - &event {event_id: E1, calendar_id: C1, user_id: U1, summary: Budget, iCalUID: budget@birch.example, sequence: 0, transparency: opaque,
     start_datetime: "2026-03-03 10:00:00", end_datetime: "2026-03-03 11:00:00", start_timezone: America/New_York, end_timezone: America/New_York,
     created_at: "2026-01-05 09:00:00", updated_at: "2026-02-05 09:00:00"}
  - {<<: *event, event_id: E2, summary: Lunch, iCalUID: lunch, locked: true, start_datetime: "2026-03-03 10:30:00", end_datetime: "2026-03-03 12:00:00", updated_at: "2026-01-05 09:00:00"}
  - &weekly {<<: *event, event_id: E3, calendar_id: C2, summary: Weekly, iCalUID: weekly, recurring_event_id: SERIES_001, recurrence: '["RRULE:FREQ=WEEKLY;COUNT=2"]'}
  - {<<: *weekly, event_id: E4}
  - {<<: *weekly, event_id: E5, status: cancelled, start_datetime: "2026-03-10 10:00:00", end_datetime: "2026-03-10 11:00:00"}
  - {<<: *event, event_id: E6, calendar_id: C3, user_id: U2, summary: Dentist, start_timezone: Europe/Paris, end_timezone: Europe/Paris}
  - {<<: *event, event_id: E7, calendar_id: C4, user_id: U2, summary: Appraisal, visibility: private}
  - {<<: *event, event_id: E8, summary: Called off, iCalUID: "off", status: cancelled}
  - {<<: *event, event_id: E9, summary: Declined, iCalUID: declined, transparency: transparent}
  - {<<: *event, event_id: E10, summary: Daily, iCalUID: daily, recurrence: '["RRULE:FREQ=DAILY;COUNT=2"]', start_datetime: "2026-03-07 09:00:00", end_datetime: "2026-03-07 09:30:00"}
  - {<<: *event, event_id: BORN, calendar_id: C5, eventType: birthday}
  - {<<: *event, event_id: FOCUS, calendar_id: C5, eventType: focusTime}
  - {<<: *event, event_id: AWAY, calendar_id: C5, eventType: outOfOffice}
attendees:
  - {attendees_id: G1, event_id: E1, user_id: U2, responseStatus: accepted, additionalGuests: 0}
  - {attendees_id: G2, event_id: E1, user_id: U3, additionalGuests: 0}
  - {attendees_id: G3, event_id: E9, user_id: U1, responseStatus: declined, additionalGuests: 0}
  - {attendees_id: G4, event_id: E4, user_id: U2, additionalGuests: 0}
  - {attendees_id: G5, event_id: E4, user_id: U3, additionalGuests: 0}
extended_properties:
  - {id: P1, event_id: E2, scope: private, properties: '{"cost": "low"}'}
  - {id: P2, event_id: E2, scope: shared, properties: '{"team": "red"}'}
conference_data: [{id: taken, event_id: E2}]
colors:
  - {id: 1, color_id: "1", color_type: CALENDAR, background: "#111111", foreground: "#ffffff", <<: *made}
  - {id: 2, color_id: "2", color_type: EVENT, background: "#222222", foreground: "#ffffff", <<: *made}
settings: [{id: weekStart, value: "1", user_id: U1}, {id: locale, value: fr, user_id: U2}]
watch_channels:
  - {id: used, resource_id: one, resource_uri: /settings, calendar_id: "", user_id: U1, webhook_address: "https://hooks.example/a", webhook_token: hush-hush}
