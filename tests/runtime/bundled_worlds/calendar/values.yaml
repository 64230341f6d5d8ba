# Well-formed values of the arguments that plain words would not fit, by the argument's name.
dateTime: ["2026-03-03T10:00:00", "2026-03-03T15:30:00Z", "2026-03-04T09:00:00", "2026-03-04T09:30:00-05:00"]
date: ["2026-03-03", "2026-03-05", null]
timeZone: [America/New_York, Europe/Paris, UTC]
timeMin: &times ["2026-03-01T00:00:00Z", "2026-03-03T10:00:00", "2026-03-05T00:00:00Z", "2026-03-20T00:00:00Z"]
timeMax: *times
updatedMin: *times
originalStart: *times
pageToken: [from-0, from-1]
syncToken: ["since-2026-01-01T00:00:00", "since-2026-03-01T00:00:00"]
recurrence: ["RRULE:FREQ=DAILY;COUNT=2", "RRULE:FREQ=WEEKLY;UNTIL=20260320"]
privateExtendedProperty: [cost=low, cost=high]
sharedExtendedProperty: [team=red, team=blue]
eventTypes: [default, birthday]
email: [ada@birch.example, ben@birch.example, new@elm.example]
value: [ben@birch.example, cy@alder.example, birch.example]
id: [C1, C2, C5, used, birch.example]
conferenceDataVersion: [0, 1]
backgroundColor: &colours ["#000000", "#1A73E8"]
foregroundColor: *colours
address: &links ["https://hooks.example/a", "https://hooks.example/b"]
fileUrl: *links
url: *links
