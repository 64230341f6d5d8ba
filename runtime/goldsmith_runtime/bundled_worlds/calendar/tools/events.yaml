list_events:
  about: >-
    Search the events of a calendar that you may read, earliest first. A series is one item unless singleEvents is
    true. An event is only on the calendar where it was made, not on those of its guests.
  list: events
  function: calendar.agenda.list_events
  inputs:
    - &calendar
      calendarId!: &calendar_options
        column: calendar_id
        exists: false
        about: A calendar's id, "primary" for your own main calendar, or a person's email address for theirs.
    - q: {max: 2000, about: "Words that must all be in the title, description, location or guests."}
    - &from {timeMin: {about: "Only what ends after this, such as 2026-03-02T09:00:00-05:00."}}
    - &until {timeMax: {about: Only what starts before this.}}
    - &zone {timeZone: {about: "The zone to answer in, and of bounds that have no offset, such as Europe/Paris."}}
    - singleEvents: {type: boolean, about: Give each occurrence of a series in place of the series.}
    - eventTypes: {column: eventType, separator: ","}
    - iCalUID
    - privateExtendedProperty: &property {format: {glob: "?*=*", example: name=value}}
    - sharedExtendedProperty: *property
    - updatedMin: {about: Only what was changed at or after this time.}
    - &cancelled {showDeleted: {type: boolean, about: Also cancelled events.}}
    - showHiddenInvitations: {type: boolean, about: Also events that you have declined.}
    - orderBy: {choices: [startTime, updated]}
    - &most_guests {maxAttendees: {type: integer, min: 1, about: The most guests to show for an event.}}
    - &page_size {maxResults: {type: integer, min: 1, max: 2500, about: The size of a page. By default 250.}}
    - &page {pageToken: {about: The nextPageToken of the page before.}}
    - syncToken: {about: "The nextSyncToken of an earlier answer, for only what has changed since."}

get_event:
  about: Get one event, with its guests, reminders and files.
  get: events
  function: calendar.agenda.get_event
  inputs:
    - *calendar
    - &event
      eventId!:
        column: event_id
        references: events.event_id
        exists: false
        about: The id of an event, a series or one occurrence. A recurringEventId means the whole series.
    - timeZone: {about: "The zone to answer in, such as Europe/Paris. By default the event's own."}
    - *most_guests

get_event_instances:
  about: List the occurrences of a series. Use an occurrence's id to change or delete only that one.
  list: events
  function: calendar.agenda.get_event_instances
  inputs:
    - *calendar
    - *event
    - *from
    - *until
    - *zone
    - originalStart: {about: Only the occurrence that was first planned for this time.}
    - *cancelled
    - *most_guests
    - *page_size
    - *page

query_freebusy:
  about: >-
    Find when calendars are busy, without seeing why. Only confirmed events that block time count. A calendar that is
    not shared with you has errors in place of times.
  list: events
  function: calendar.agenda.query_freebusy
  inputs:
    - timeMin!: {about: "The start of the period, such as 2026-03-02T09:00:00-05:00."}
    - timeMax!: {about: The end of the period.}
    - items!:
        about: The calendars to look at.
        many: true
        fields: {id!: {about: "A calendar's id, \"primary\", a person's email address, or a domain for all its people."}}
    - timeZone: {about: "The zone to answer in, and of bounds that have no offset. By default UTC."}
    - groupExpansionMax: {type: integer, min: 1, max: 100, about: The most people that a domain may stand for.}
    - calendarExpansionMax: {type: integer, min: 1, max: 50, about: The most calendars to look at.}

create_event:
  about: Add an event to a calendar on which you have the role writer. Clashes are not checked.
  create: events
  function: calendar.events.create_event
  inputs:
    - *calendar
    - &summary {summary: {max: 255}}
    - &start
      start!: &start_options
        about: When it starts.
        fields: &edge
          - dateTime: {about: "Such as 2026-03-02T09:00:00. With an offset, it is converted to the time zone."}
          - date: {about: "For whole days, such as 2026-03-02, in place of dateTime."}
          - timeZone: {about: "Such as Europe/Paris. By default the event's, or for a new event the calendar's."}
    - &end {end!: &end_options {about: "When it ends. For whole days, the day after the last.", fields: *edge}}
    - &description {description: {clears: true}}
    - &location {location: {max: 500, clears: true}}
    - &guests
      attendees:
        about: The whole list of guests. One who stays keeps what you leave out. A new address is an outside guest.
        many: true
        clears: true
        fields:
          - email!: {tidy: lower, references: users.email, exists: false}
          - displayName
          - optional: {type: boolean}
          - resource: {type: boolean, about: Whether it is a room or equipment.}
          - responseStatus: {choices: [needsAction, accepted, tentative, declined]}
          - comment
          - additionalGuests: {type: integer, min: 0}
    - &recurrence
      recurrence:
        about: One rule, such as RRULE:FREQ=WEEKLY;COUNT=6, and any EXDATE or RDATE lines. It repeats up to 365 times.
        many: true
        clears: true
        tidy: trim
    - &reminders
      reminders:
        about: Either the calendar's default or up to five of its own.
        fields:
          - useDefault: {type: boolean}
          - overrides: {many: true, fields: [method!: {choices: [email, popup]}, minutes!: {type: integer, min: 0, max: 40320}]}
    - status
    - &visibility {visibility: {about: "Only owners see a confidential event, and only they and its creator a private one."}}
    - &transparency {transparency: {about: An opaque event makes the calendar busy. A transparent one does not.}}
    - &kind {eventType: {choices: [default, birthday, outOfOffice, focusTime, workingLocation], about: It cannot be changed later.}}
    - &colour {colorId: {column: color_id, clears: true, about: An event colour's number from get_colors.}}
    - guestsCanInviteOthers
    - guestsCanModify
    - guestsCanSeeOtherGuests
    - &files
      attachments:
        about: The whole list of files. It needs supportsAttachments.
        many: true
        clears: true
        fields: {fileUrl!: {format: {glob: "https://?*", example: "https://files.example/agenda.pdf"}}}
    - &files_on {supportsAttachments: {type: boolean, about: Must be true to set attachments.}}
    - &call
      conferenceData:
        about: The event's call. It needs conferenceDataVersion.
        fields:
          - conferenceId: {max: 50}
          - conferenceSolution: {fields: [name, iconUri, key: &solution {fields: {type: {choices: [hangoutsMeet, addOn]}}}]}
          - createRequest: {fields: [requestId, conferenceSolutionKey: *solution]}
          - entryPoints:
              about: The ways to join.
              many: true
              fields:
                - entryPointType: {choices: [video, phone, sip, more]}
                - uri
                - label
                - pin
                - accessCode
                - meetingCode
                - passcode
                - password
          - notes
          - signature
    - &call_on {conferenceDataVersion: {type: integer, min: 0, max: 1, about: Must be 1 to set conferenceData.}}
    - &properties
      extendedProperties:
        about: Named texts of your own, which list_events can search by.
        fields: [private: {pairs: true}, shared: {pairs: true}]
    - &birthday {birthdayProperties: {fields: {type!: {choices: [birthday]}}}}
    - &focus
      focusTimeProperties:
        fields:
          - &decline
            autoDeclineMode:
              choices: [declineNone, declineAllConflictingInvitations, declineOnlyNewConflictingInvitations]
          - declineMessage
          - chatStatus: {choices: [available, doNotDisturb]}
    - &away {outOfOfficeProperties: {fields: [*decline, declineMessage]}}
    - &place
      workingLocationProperties:
        fields:
          - type!: {choices: [homeOffice, officeLocation, customLocation]}
          - homeOffice: {fields: [address_1, address_2, city, state, postal_code]}
          - officeLocation: {fields: [buildingId, floorId, floorSectionId, deskId, label]}
          - customLocation: {fields: label}
    - &source
      source:
        about: The page that it came from.
        fields: [title, url: {format: {glob: ["https://?*", "http://?*"], example: "https://wiki.example/plan"}}]
    - &planned {originalStartTime: {about: "If given, it must be the start.", fields: *edge}}
    - iCalUID
    - &sequence {sequence: {min: 0, max: 1000000}}
    - &tell {sendUpdates: {choices: [all, externalOnly, none], about: Which guests are told. By default none.}}
    - *most_guests

patch_event:
  about: >-
    Change an event, a whole series or one occurrence. What you leave out stays as it is. A new time or rule for a
    series makes its occurrences anew. It needs the role writer.
  update: events
  function: calendar.events.patch_event
  inputs: [
    *calendar, *event, *summary, start: *start_options, end: *end_options, *description, *location, *guests,
    *recurrence, *reminders, status, *visibility, *transparency, *kind, *colour, guestsCanInviteOthers, guestsCanModify,
    guestsCanSeeOtherGuests, *files, *files_on, *call, *call_on, *properties, *birthday, *focus, *away, *place, *source,
    hangoutLink, locked, privateCopy, iCalUID, *sequence, *tell, *most_guests,
  ]

update_event:
  about: As patch_event, but the start and the end must be given.
  update: events
  function: calendar.events.update_event
  inputs: [
    *calendar, *event, *summary, *start, *end, *description, *location, *guests,
    *recurrence, *reminders, status, *visibility, *transparency, *kind, *colour, guestsCanInviteOthers, guestsCanModify,
    guestsCanSeeOtherGuests, *files, *files_on, *call, *call_on, *properties, *birthday, *focus, *away, *place, *source,
    hangoutLink, locked, privateCopy, iCalUID, *sequence, *tell, *most_guests,
  ]

import_event:
  about: Add a copy of an event that exists elsewhere. Its guests are not told. It needs the role writer.
  create: events
  function: calendar.events.import_event
  inputs: [
    *calendar, iCalUID!, *summary, *start, *end, *description, *location, *guests,
    attendeesOmitted: {type: boolean, about: Also keep the guests of this calendar's event with the same iCalUID.},
    organizer: {about: By default you., fields: [email!, displayName]},
    *recurrence, *reminders, status, *visibility, *transparency, *colour, guestsCanInviteOthers, guestsCanModify,
    guestsCanSeeOtherGuests, *files, *files_on, *call, *call_on, *properties, *focus, *away, *source, *planned, *sequence,
  ]

quick_add_event:
  about: Add an event for the present hour. The text is its title, and each email address in it a guest. No time is read.
  create: events
  function: calendar.events.quick_add_event
  inputs: [*calendar, text!: {column: summary, max: 255}, *tell]

move_event:
  about: Move an event or a whole series to another calendar. It needs the role writer on both.
  update: events
  function: calendar.events.move_event
  inputs: [*calendar, *event, destination!: *calendar_options, *tell]

delete_event:
  about: Delete an event, a whole series or one occurrence for good. It needs the role writer.
  delete: events
  function: calendar.events.delete_event
  inputs: [*calendar, *event, *tell]
