create_calendar:
  about: Create a calendar that you own. Nobody else can see it until you add an access rule.
  create: calendars
  function: calendar.calendars.create_calendar
  inputs:
    - summary!: {max: 255, about: The calendar's name.}
    - &description {description: {max: 1000, clears: true}}
    - &location {location: {max: 500, clears: true}}
    - &zone {timeZone: {column: time_zone, about: "A zone's full name, such as Europe/Paris. A new calendar's default is UTC."}}
    - &calls
      conferenceProperties:
        about: The kinds of call that its events may have.
        fields: {allowedConferenceSolutionTypes: {many: true, choices: [eventHangout, eventNamedHangout, hangoutsMeet]}}

get_calendar:
  about: Get the name, description and time zone of a calendar that you may read.
  get: calendars
  function: calendar.calendars.get_calendar
  inputs:
    - &calendar
      calendarId!: &calendar_options
        column: calendar_id
        references: calendars.calendar_id
        exists: false
        about: A calendar's id, "primary" for your own main calendar, or a person's email address for theirs.

patch_calendar: &change
  about: Change a calendar on which you have the role owner. What you leave out stays as it is.
  update: calendars
  function: calendar.calendars.change_calendar
  inputs: [*calendar, summary: {max: 255, about: The calendar's name.}, *description, *location, *zone, *calls]

update_calendar: *change

delete_calendar:
  about: Delete a calendar for good, with its events and access rules. It needs the role owner. A primary one stays.
  delete: calendars
  function: calendar.calendars.delete_calendar
  inputs: [*calendar]

clear_calendar:
  about: Delete every event of a primary calendar for good. It needs the role owner.
  delete: calendars
  function: calendar.calendars.clear_calendar
  inputs: [*calendar]

get_calendar_list:
  about: List your own calendars and those that are shared with you by name, each with your role on it.
  list: calendars
  function: calendar.calendar_list.get_calendar_list
  inputs:
    - minAccessRole: {choices: [freeBusyReader, reader, writer, owner], about: Only where you have this role or more.}
    - showDeleted: {type: boolean, about: Also those that you took off your list.}
    - showHidden: {type: boolean, about: Also those that you have hidden.}
    - maxResults: {type: integer, min: 0, max: 250, about: The size of a page. By default 100.}
    - pageToken: {about: The nextPageToken of the page before.}
    - syncToken: {about: "The nextSyncToken of an earlier answer, for only what has changed since."}

get_calendar_from_list:
  about: Get a calendar as your list shows it, with your role, colours and default reminders.
  get: calendars
  function: calendar.calendar_list.get_calendar_from_list
  inputs: [*calendar]

add_calendar_to_list:
  about: Put a calendar of your own back on your list, and set how it looks there.
  update: calendars
  function: calendar.calendar_list.add_calendar_to_list
  inputs:
    - id!: *calendar_options
    - &name {summaryOverride: {column: summary_override, max: 255, clears: true, about: The name that your list shows.}}
    - &colour {colorId: {column: color_id, clears: true, about: A calendar colour's number from get_colors.}}
    - &rgb {colorRgbFormat: {type: boolean, about: Must be true to set backgroundColor or foregroundColor.}}
    - &background
      backgroundColor:
        column: background_color
        clears: true
        format: &hex {glob: "#[0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f]", example: "#1A73E8"}
    - &foreground {foregroundColor: {column: foreground_color, clears: true, format: *hex}}
    - &hidden {hidden: {about: Whether your list leaves it out.}}
    - &selected {selected: {about: Whether its events are shown.}}
    - &reminders
      defaultReminders:
        about: The reminders of events that use the default.
        many: true
        clears: true
        fields: [method!: {choices: [email, popup]}, minutes!: {type: integer, min: 0, max: 40320}]
    - &notices
      notificationSettings:
        about: What you are told of.
        fields:
          notifications:
            many: true
            fields:
              - method!: {choices: [email]}
              - type!: {choices: [eventCreation, eventChange, eventCancellation, eventResponse, agenda]}

update_calendar_in_list:
  about: Change how a calendar of your own looks on your list. What you leave out stays as it is.
  update: calendars
  function: calendar.calendar_list.update_calendar_in_list
  inputs: [*calendar, *name, *colour, *rgb, *background, *foreground, *hidden, *selected, *reminders, *notices]

replace_calendar_in_list:
  about: Set anew how a calendar of your own looks on your list. What you leave out is reset.
  update: calendars
  function: calendar.calendar_list.replace_calendar_in_list
  inputs: [*calendar, *name, *colour, *rgb, *background, *foreground, *hidden, *selected, *reminders, *notices, *calls]

remove_calendar_from_list:
  about: Take a calendar of your own off your list. Its events and access rules stay.
  update: calendars
  function: calendar.calendar_list.remove_calendar_from_list
  inputs: [*calendar]
