name: calendar
title: Calendar
description: >-
  Shared calendars: events with guests, repeats and time zones, free and busy times, and the rules that say who may
  see or change each calendar.
users: users

# These hold for a column of that name in any table.
columns:
  created_at: {label: Created, stamp: created}
  updated_at: {label: Updated, stamp: updated}
  description: {compare: prose}
  color_id: {label: Colour}
  etag: {label: Version tag, compare: ignored}

tables:
  users:
    label: Person
    plural: People
    title: [name]
    columns:
      user_id: {pattern: "USER_{:03}"}
      timezone: {label: Time zone, zone: true}
      is_active: {label: Active}
      is_verified: {label: Verified}
      last_login_at: {label: Last signed in}
      static_token: {secret: true}
      access_token_hash: {secret: true}
      refresh_token_hash: {secret: true}
  calendars:
    label: Calendar
    title: [summary]
    columns:
      calendar_id: {pattern: "CAL_{:03}"}
      user_id: {label: Owner}
      summary: {label: Name}
      time_zone: {zone: true}
      conference_properties: {label: Kinds of call allowed, json: true}
      is_primary: {label: Primary}
      summary_override: {label: Name in the owner's list}
      background_color: {label: Background colour}
      foreground_color: {label: Text colour}
      selected: {label: Shown}
      default_reminders: {json: true}
      notification_settings: {json: true}
      deleted: {label: Removed from the owner's list}
  scopes:
    label: Audience
    title: [type, value]
    columns:
      id: {pattern: "SCOPE_{:03}"}
      value: {label: Address or domain}
  acls:
    label: Access rule
    title: [calendar_id, scope_id]
    irreversible: true
    columns:
      id: {pattern: "RULE_{:03}"}
      user_id: {label: Granted by}
      scope_id: {label: Audience}
      role: {irreversible: [writer, owner]}
  recurring_events:
    label: Series
    plural: Series
    columns:
      recurring_event_id: {pattern: "SERIES_{:03}"}
      original_recurrence: {label: First repeat rule, json: true, compare: ignored}
  events:
    label: Event
    title: [summary, start_datetime]
    schedule:
      start: start_datetime
      start_zone: start_timezone
      end: end_datetime
      end_zone: end_timezone
      rule: recurrence
      series: recurring_event_id
    columns:
      event_id: {pattern: "EVT_{:03}"}
      user_id: {label: Created by}
      organizer_id: {label: Organiser's ID}
      organizer_email: {label: Organiser's email}
      organizer_display_name: {label: Organiser}
      organizer_self: {label: Organised by its creator}
      recurring_event_id: {label: Series}
      summary: {label: Title}
      start_datetime: {label: Starts}
      end_datetime: {label: Ends}
      start_timezone: {label: Time zone of the start, zone: true}
      end_timezone: {label: Time zone of the end, zone: true}
      recurrence: {label: Repeat rule, json: true}
      eventType: {label: Kind}
      focusTimeProperties: {label: Focus time settings, json: true}
      outOfOfficeProperties: {label: Out of office settings, json: true}
      guestsCanInviteOthers: {label: Guests can invite others}
      guestsCanModify: {label: Guests can change it}
      guestsCanSeeOtherGuests: {label: Guests can see each other}
      sequence: {label: Revision, compare: ignored}
      source: {json: true}
      transparency: {label: Blocks time}
      iCalUID: {label: iCalendar ID, compare: ignored}
      privateCopy: {label: Private copy}
      hangoutLink: {label: Call link}
      # These follow from the start, and would otherwise tell apart two ways to the same time.
      originalStartTime_date: {label: First planned day, compare: ignored}
      originalStartTime_dateTime: {label: First planned start, compare: ignored}
      originalStartTime_timeZone: {label: First planned time zone, compare: ignored}
      status: {irreversible: [cancelled]}
  attendees:
    label: Guest
    title: [user_id, event_id]
    columns:
      attendees_id: {pattern: "GUEST_{:03}"}
      user_id: {label: Person}
      comment: {compare: prose}
      displayName: {label: Name shown, compare: ignored}
      additionalGuests: {label: People they bring}
      resource: {label: Room or equipment}
      responseStatus: {label: Response}
  reminders:
    label: Reminder
    title: [event_id, method]
    columns:
      id: {pattern: "REM_{:03}"}
      minutes: {label: Minutes before}
      use_default: {label: The calendar's default}
  attachments:
    label: Attachment
    title: [file_url]
    columns:
      attachment_id: {pattern: "FILE_{:03}"}
      file_url: {label: Link}
  conference_data:
    label: Call
    title: [event_id]
    columns:
      id: {pattern: "CALL_{:03}"}
      solution_type: {label: Kind}
      solution_name: {label: Service}
      solution_icon_uri: {label: Icon}
      request_id: {label: Request ID, compare: ignored}
      create_solution_type: {label: Kind asked for}
      status_code: {label: Status}
      entry_points: {label: Ways to join, json: true}
      notes: {compare: prose}
      meeting_uri: {label: Link}
  extended_properties:
    label: Custom property
    title: [event_id, scope]
    columns:
      id: {pattern: "PROP_{:03}"}
      properties: {json: true}
  birthday_properties:
    label: Birthday
    title: [event_id]
    columns:
      id: {pattern: "BDAY_{:03}"}
  office_locations:
    label: Office place
    title: [label]
    columns:
      id: {pattern: "PLACE_{:03}"}
      buildingId: {label: Building}
      deskId: {label: Desk}
      floorId: {label: Floor}
      floorSectionId: {label: Part of the floor}
  working_location_properties:
    label: Working location
    title: [event_id, type]
    columns:
      working_location_id: {pattern: "WORK_{:03}"}
      homeOffice: {label: Home address, json: true}
      customLocationLabel: {label: Other place}
      officeLocationId: {label: Office place}
  colors:
    label: Colour
    title: [color_type, color_id]
    columns:
      color_id: {label: Number}
      color_type: {label: For}
  settings:
    label: Setting
    columns:
      user_id: {label: Person}
  watch_channels:
    label: Watch channel
    irreversible: true
    columns:
      resource_id: {label: Resource ID, compare: ignored}
      resource_uri: {label: What is watched}
      user_id: {label: Person}
      webhook_token: {secret: true}
      params: {label: Options, json: true}
      expires_at: {label: Expires, compare: ignored}
      is_active: {label: Active}
  calendar_notices:
    label: Notice
    title: [email, subject]
    irreversible: true
    columns:
      id: {pattern: "NOTICE_{:03}"}
      kind: {label: About}
      attendees_id: {label: Guest}
      acl_id: {label: Access rule}
      # These repeat the guest and the event, so an author who accepts another one has to say so only there.
      email: {label: Recipient, compare: ignored}
      subject: {compare: ignored}
      time: {compare: ignored, write_once: true}
      place: {compare: ignored, write_once: true}
      outdated: {label: Changed since without a notice}
