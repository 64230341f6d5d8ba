watch_calendar_list:
  about: Register a channel for changes to your list of calendars.
  create: watch_channels
  function: calendar.channels.watch_calendar_list
  inputs:
    - &id {id!: {max: 255, about: A name for the channel that no other has.}}
    - &type {type!: {column: webhook_type, choices: [web_hook, webhook]}}
    - &address {address!: {column: webhook_address, format: {glob: "https://?*", example: "https://hooks.example/calendar"}}}
    - &token {token: {max: 256, about: A secret to go with each message. It is never shown again.}}
    - &params {params: {about: Options., fields: {ttl: {about: How many seconds it lasts. By default a day.}}}}

watch_settings:
  about: Register a channel for changes to your settings.
  create: watch_channels
  function: calendar.channels.watch_settings
  inputs: [*id, *type, *address, *token, *params]

watch_acl:
  about: Register a channel for changes to a calendar's access rules. It needs the role owner.
  create: watch_channels
  function: calendar.channels.watch_acl
  inputs:
    - &calendar
      calendarId!:
        column: calendar_id
        references: calendars.calendar_id
        exists: false
        about: A calendar's id, "primary" for your own main calendar, or a person's email address for theirs.
    - *id
    - *type
    - *address
    - *token
    - *params

watch_events:
  about: Register a channel for changes to the events of a calendar that you may read.
  create: watch_channels
  function: calendar.channels.watch_events
  inputs:
    - *calendar
    - *id
    - *type
    - *address
    - *token
    - *params
    - eventTypes:
        about: The kinds of event to watch.
        separator: ","
        choices: [default, birthday, focusTime, fromGmail, outOfOffice, workingLocation]
