create_calendar:
  call: {summary: Hiring, timeZone: Europe/Paris}
  holds: {id: CAL_008, summary: Hiring, timeZone: Europe/Paris}
  writes:
    CAL_008: {user_id: U1, is_primary: false, created_at: &now "2026-03-02 09:00:00"}
    acls RULE_009: {scope_id: S1, role: owner}
    acls RULE_010: {scope_id: S1, role: writer}
get_calendar: {call: {calendarId: primary}, answers: {kind: "calendar#calendar", id: C1, summary: Ada, timeZone: America/New_York}}
patch_calendar: {call: {calendarId: C2, summary: Plans}, holds: {summary: Plans}, writes: {C2: {summary: Plans, updated_at: *now}}}
update_calendar: {call: {calendarId: C2, summary: Projects, timeZone: UTC}, holds: {timeZone: UTC}, writes: {C2: {time_zone: UTC}}}
delete_calendar:
  call: {calendarId: C2}
  deletes: [C2, acls R2, acls R3, acls R4, events E3, events E4, events E5, attendees G4, attendees G5, recurring_events SERIES_001]
clear_calendar:
  call: {calendarId: C1}
  holds: {eventsDeleted: 5}
  deletes: [events E1, events E2, events E8, events E9, events E10, attendees G1, attendees G2, attendees G3, extended_properties P1, extended_properties P2, conference_data taken]
get_calendar_list: {call: {}, holds: {items: [{id: C1, primary: true}, {id: C2, summary: Mine}, {id: C4, accessRole: writer}]}}
get_calendar_from_list: {call: {calendarId: C2}, holds: {summary: Mine, accessRole: owner}}
add_calendar_to_list:
  call: {id: C5, colorRgbFormat: true, backgroundColor: "#102030", foregroundColor: "#ffffff"}
  holds: {deleted: false}
  writes: {C5: {deleted: false, background_color: "#102030"}}
update_calendar_in_list:
  call: {calendarId: C2, colorRgbFormat: true, backgroundColor: "#102030", defaultReminders: [{method: popup, minutes: 5}]}
  holds: {defaultReminders: [{minutes: 5}]}
  writes: {C2: {summary_override: Mine, default_reminders: '[{"method": "popup", "minutes": 5}]'}}
replace_calendar_in_list:
  call: {calendarId: C2, colorRgbFormat: true, backgroundColor: "#102030"}
  holds: {summary: Projects}
  writes: {C2: {summary_override: null}}
remove_calendar_from_list: {call: {calendarId: C2}, holds: {deleted: true}, writes: {C2: {deleted: true}}}

list_acl_rules: {call: {calendarId: C2}, holds: {items: [{id: R2}, {id: R3, role: reader}]}}
get_acl_rule: {call: {calendarId: C2, ruleId: R3}, holds: {scope: {type: user, value: ben@birch.example}, role: reader}}
insert_acl_rule:
  call: {calendarId: C2, scope: {type: user, value: cy@alder.example}, role: writer}
  holds: {notified: [cy@alder.example]}
  writes:
    RULE_009: {calendar_id: C2, scope_id: S3, role: writer}
    calendar_notices NOTICE_001: {kind: access, acl_id: RULE_009, email: cy@alder.example}
update_acl_rule:
  call: {calendarId: C2, ruleId: R3, scope: {type: user, value: cy@alder.example}, role: writer}
  holds: {role: writer}
  writes: {R3: {scope_id: S3, role: writer}, calendar_notices NOTICE_001: {email: cy@alder.example}}
patch_acl_rule:
  call: {calendarId: C2, ruleId: R3, role: writer}
  holds: {role: writer}
  writes: {R3: {scope_id: S2, role: writer}, calendar_notices NOTICE_001: {email: ben@birch.example}}
delete_acl_rule: {call: {calendarId: C2, ruleId: R3}, deletes: [R3]}

watch_calendar_list:
  call: &channel {id: mine, type: web_hook, address: "https://hooks.example/b", token: whisper}
  holds: {expiration: "2026-03-03T09:00:00+00:00"}
  writes: {mine: {resource_type: calendar_list, webhook_token: whisper}}
watch_settings:
  call: {<<: *channel, params: {ttl: "60"}}
  holds: {id: mine}
  writes: {mine: {resource_type: settings, expires_at: "2026-03-02 09:01:00"}}
watch_acl: {call: {<<: *channel, calendarId: C2}, holds: {id: mine}, writes: {mine: {resource_uri: /calendars/C2/acl}}}
watch_events: {call: {<<: *channel, calendarId: C2}, holds: {id: mine}, writes: {mine: {resource_type: event, calendar_id: C2}}}

get_user_by_email: {call: {email: ben@birch.example}, holds: {id: U2, timezone: Europe/Paris, is_active: true}}
list_settings: {call: {}, holds: {items: [{id: weekStart}]}}
get_settings: {call: {settingId: weekStart}, holds: {value: "1"}}
get_colors: {call: {}, holds: {calendar: {"1": {background: "#111111"}}, event: {"2": {background: "#222222"}}}}

list_events: {call: {calendarId: C1}, holds: {items: [{id: E1}, {id: E2}, {id: E10}]}}
get_event:
  call: {calendarId: C1, eventId: E1}
  holds: {start: {dateTime: "2026-03-03T10:00:00-05:00"}, attendees: [{email: ben@birch.example}, {responseStatus: needsAction}]}
get_event_instances:
  call: {calendarId: C2, eventId: SERIES_001}
  holds: {items: [{id: E4}]}
  alongside: {maxResults: {showDeleted: true}}
query_freebusy:
  call: {timeMin: "2026-03-03T00:00:00Z", timeMax: "2026-03-04T00:00:00Z", items: [{id: birch.example}, {id: C7}]}
  holds:
    calendars:
      ada@birch.example: {busy: [{start: "2026-03-03T15:00:00+00:00", end: "2026-03-03T17:00:00+00:00"}]}
      ben@birch.example: {busy: [{start: "2026-03-03T09:00:00+00:00", end: "2026-03-03T10:00:00+00:00"}]}
      C7: {errors: [{reason: notFound}]}
create_event:
  call:
    <<: &times
      start: {dateTime: "2026-03-04T09:00:00-05:00", timeZone: America/New_York}
      end: {dateTime: "2026-03-04T10:00:00-05:00", timeZone: America/New_York}
    calendarId: C1
    summary: Review
    attendees: [{email: ben@birch.example}, {email: new@elm.example, optional: true}]
    reminders: {useDefault: false, overrides: [{method: email, minutes: 30}]}
    sendUpdates: externalOnly
  alongside:
    <<: &switches
      attachments: {supportsAttachments: true}
      supportsAttachments: {attachments: [{fileUrl: "https://files.example/a"}]}
      conferenceData: {conferenceDataVersion: 1}
      conferenceDataVersion: {conferenceData: {notes: Dial in}}
    originalStartTime: &planned {originalStartTime: {dateTime: "2026-03-04T09:00:00"}}
    workingLocationProperties: {workingLocationProperties: {type: homeOffice}}
    birthdayProperties: {eventType: birthday}
    focusTimeProperties: {eventType: focusTime}
    outOfOfficeProperties: {eventType: outOfOffice}
  holds: {id: EVT_011, notified: [new@elm.example]}
  writes:
    EVT_011: {start_datetime: "2026-03-04 09:00:00", organizer_email: ada@birch.example}
    users USER_004: {email: new@elm.example, static_token: null}
    attendees GUEST_006: {user_id: U2, responseStatus: needsAction}
    attendees GUEST_007: {user_id: USER_004, optional: true}
    reminders REM_001: {minutes: 30, use_default: false}
    calendar_notices NOTICE_001: {attendees_id: GUEST_007, time: "2026-03-04 14:00 until 2026-03-04 15:00 UTC"}
patch_event:
  call: {calendarId: C1, eventId: E1, location: Attic}
  alongside: &changing
    <<: *switches
    start: *times
    end: *times
    workingLocationProperties: {workingLocationProperties: {type: homeOffice}}
    birthdayProperties: {calendarId: C5, eventId: BORN}
    focusTimeProperties: {calendarId: C5, eventId: FOCUS}
    outOfOfficeProperties: {calendarId: C5, eventId: AWAY}
  holds: {location: Attic, attendees: [{responseStatus: accepted}, {}]}
  writes: {E1: {location: Attic, sequence: 1, updated_at: *now}}
update_event:
  call: {<<: *times, calendarId: C1, eventId: E1}
  alongside: *changing
  holds: {summary: Budget}
  writes: {E1: {start_datetime: "2026-03-04 09:00:00", end_datetime: "2026-03-04 10:00:00"}}
import_event:
  call: {<<: *times, calendarId: C1, iCalUID: budget@birch.example, summary: Copy, organizer: {email: ben@birch.example, displayName: Ben Bay}}
  alongside: {<<: *switches, originalStartTime: *planned}
  holds: {organizer: {email: ben@birch.example}}
  writes: {EVT_011: {iCalUID: budget@birch.example, organizer_id: U2, user_id: U2}}
quick_add_event:
  call: {calendarId: C1, text: Call ben@birch.example.}
  holds: {summary: Call ben@birch.example.}
  writes:
    EVT_011: {start_datetime: "2026-03-02 04:00:00", end_datetime: "2026-03-02 05:00:00"}
    attendees GUEST_006: {user_id: U2}
move_event: {call: {calendarId: C1, eventId: E1, destination: C2}, holds: {id: E1}, writes: {E1: {calendar_id: C2}}}
delete_event: {call: {calendarId: C1, eventId: E1}, deletes: [E1, attendees G1, attendees G2]}
