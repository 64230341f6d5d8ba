CREATE TABLE users (
    user_id TEXT PRIMARY KEY,
    email TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    given_name TEXT,
    family_name TEXT,
    picture TEXT,
    locale TEXT DEFAULT 'en',
    timezone TEXT NOT NULL DEFAULT 'UTC',
    is_active BOOLEAN NOT NULL DEFAULT 1,
    is_verified BOOLEAN NOT NULL DEFAULT 0,
    provider TEXT,
    provider_id TEXT,
    static_token TEXT, -- empty for an outside guest, who cannot sign in
    access_token_hash TEXT,
    refresh_token_hash TEXT,
    created_at DATETIME,
    updated_at DATETIME,
    last_login_at DATETIME
);
CREATE INDEX users_by_email ON users (lower(email));

CREATE TABLE calendars (
    calendar_id TEXT PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users,
    summary TEXT NOT NULL,
    description TEXT,
    location TEXT,
    time_zone TEXT NOT NULL DEFAULT 'UTC',
    conference_properties TEXT,
    is_primary BOOLEAN NOT NULL DEFAULT 0,
    summary_override TEXT,
    color_id TEXT,
    background_color TEXT,
    foreground_color TEXT,
    hidden BOOLEAN NOT NULL DEFAULT 0,
    selected BOOLEAN NOT NULL DEFAULT 1,
    default_reminders TEXT,
    notification_settings TEXT,
    deleted BOOLEAN NOT NULL DEFAULT 0,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE scopes (
    id TEXT PRIMARY KEY,
    type TEXT NOT NULL CHECK (type IN ('default', 'user', 'group', 'domain')),
    value TEXT
);
CREATE INDEX scopes_by_value ON scopes (type, lower(value));

CREATE TABLE acls (
    id TEXT PRIMARY KEY,
    calendar_id TEXT NOT NULL REFERENCES calendars ON DELETE CASCADE,
    user_id TEXT NOT NULL REFERENCES users,
    scope_id TEXT NOT NULL REFERENCES scopes,
    role TEXT NOT NULL CHECK (role IN ('none', 'freeBusyReader', 'reader', 'writer', 'owner')),
    etag TEXT,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE recurring_events (
    recurring_event_id TEXT PRIMARY KEY,
    original_recurrence TEXT
);

-- Times are as a clock in the event's own zone shows them. A series is its first row; the rest are its occurrences.
CREATE TABLE events (
    event_id TEXT PRIMARY KEY,
    calendar_id TEXT NOT NULL REFERENCES calendars ON DELETE CASCADE,
    user_id TEXT NOT NULL REFERENCES users,
    organizer_id TEXT,
    organizer_email TEXT,
    organizer_display_name TEXT,
    organizer_self BOOLEAN DEFAULT 0,
    recurring_event_id TEXT REFERENCES recurring_events,
    summary TEXT,
    description TEXT,
    location TEXT,
    start_datetime DATETIME NOT NULL,
    end_datetime DATETIME NOT NULL,
    start_timezone TEXT,
    end_timezone TEXT,
    recurrence TEXT,
    status TEXT NOT NULL DEFAULT 'confirmed' CHECK (status IN ('confirmed', 'tentative', 'cancelled')),
    visibility TEXT NOT NULL DEFAULT 'default' CHECK (visibility IN ('default', 'public', 'private', 'confidential')),
    color_id TEXT,
    eventType TEXT NOT NULL DEFAULT 'default'
        CHECK (eventType IN ('default', 'birthday', 'focusTime', 'fromGmail', 'outOfOffice', 'workingLocation')),
    focusTimeProperties TEXT,
    guestsCanInviteOthers BOOLEAN NOT NULL DEFAULT 1,
    guestsCanModify BOOLEAN NOT NULL DEFAULT 0,
    guestsCanSeeOtherGuests BOOLEAN NOT NULL DEFAULT 1,
    outOfOfficeProperties TEXT,
    sequence INTEGER DEFAULT 0,
    source TEXT,
    transparency TEXT DEFAULT 'opaque' CHECK (transparency IN ('opaque', 'transparent')),
    iCalUID TEXT,
    privateCopy BOOLEAN DEFAULT 0,
    locked BOOLEAN DEFAULT 0,
    hangoutLink TEXT,
    originalStartTime_date DATE,
    originalStartTime_dateTime DATETIME,
    originalStartTime_timeZone TEXT,
    created_at DATETIME,
    updated_at DATETIME
);

CREATE TABLE attendees (
    attendees_id TEXT PRIMARY KEY,
    comment TEXT,
    displayName TEXT,
    additionalGuests INTEGER DEFAULT 0,
    optional BOOLEAN NOT NULL DEFAULT 0,
    resource BOOLEAN NOT NULL DEFAULT 0,
    responseStatus TEXT NOT NULL DEFAULT 'needsAction'
        CHECK (responseStatus IN ('needsAction', 'accepted', 'tentative', 'declined')),
    event_id TEXT NOT NULL REFERENCES events ON DELETE CASCADE,
    user_id TEXT REFERENCES users
);

CREATE TABLE reminders (
    id TEXT PRIMARY KEY,
    event_id TEXT NOT NULL REFERENCES events ON DELETE CASCADE,
    method TEXT NOT NULL CHECK (method IN ('email', 'popup')),
    minutes INTEGER NOT NULL,
    use_default BOOLEAN NOT NULL DEFAULT 1
);

CREATE TABLE attachments (
    attachment_id TEXT PRIMARY KEY,
    event_id TEXT NOT NULL REFERENCES events ON DELETE CASCADE,
    file_url TEXT NOT NULL
);

CREATE TABLE conference_data (
    id TEXT PRIMARY KEY,
    event_id TEXT NOT NULL UNIQUE REFERENCES events ON DELETE CASCADE,
    solution_type TEXT,
    solution_name TEXT,
    solution_icon_uri TEXT,
    request_id TEXT,
    create_solution_type TEXT,
    status_code TEXT,
    entry_points TEXT,
    notes TEXT,
    signature TEXT,
    meeting_uri TEXT,
    label TEXT
);

CREATE TABLE extended_properties (
    id TEXT PRIMARY KEY,
    event_id TEXT NOT NULL REFERENCES events ON DELETE CASCADE,
    scope TEXT NOT NULL CHECK (scope IN ('private', 'shared')),
    properties TEXT
);

CREATE TABLE birthday_properties (
    id TEXT PRIMARY KEY,
    event_id TEXT NOT NULL UNIQUE REFERENCES events ON DELETE CASCADE,
    type TEXT NOT NULL DEFAULT 'birthday'
);

CREATE TABLE office_locations (
    id TEXT PRIMARY KEY,
    buildingId TEXT,
    deskId TEXT,
    floorId TEXT,
    floorSectionId TEXT,
    label TEXT NOT NULL
);
CREATE INDEX office_locations_by_label ON office_locations (label);

CREATE TABLE working_location_properties (
    working_location_id TEXT PRIMARY KEY,
    event_id TEXT NOT NULL REFERENCES events ON DELETE CASCADE,
    type TEXT NOT NULL CHECK (type IN ('homeOffice', 'officeLocation', 'customLocation')),
    homeOffice TEXT,
    customLocationLabel TEXT,
    officeLocationId TEXT REFERENCES office_locations
);

CREATE TABLE colors (
    id INTEGER PRIMARY KEY,
    color_id TEXT NOT NULL,
    color_type TEXT NOT NULL CHECK (color_type IN ('CALENDAR', 'EVENT')),
    background TEXT NOT NULL,
    foreground TEXT NOT NULL,
    created_at DATETIME,
    updated_at DATETIME
);
CREATE INDEX colors_by_type ON colors (upper(color_type));

CREATE TABLE settings (
    id TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    etag TEXT,
    user_id TEXT REFERENCES users
);

CREATE TABLE watch_channels (
    id TEXT PRIMARY KEY,
    resource_id TEXT NOT NULL,
    resource_uri TEXT NOT NULL,
    resource_type TEXT NOT NULL DEFAULT 'acl',
    calendar_id TEXT NOT NULL, -- empty text where the channel is about no one calendar
    user_id TEXT NOT NULL REFERENCES users,
    webhook_address TEXT NOT NULL,
    webhook_token TEXT,
    webhook_type TEXT NOT NULL DEFAULT 'web_hook',
    params TEXT,
    created_at DATETIME,
    expires_at DATETIME,
    last_notification_at DATETIME,
    is_active TEXT NOT NULL DEFAULT 'true',
    notification_count INTEGER NOT NULL DEFAULT 0
);

-- Who has been told of what, by sendUpdates or sendNotifications. The published server has no such table.
CREATE TABLE calendar_notices (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('event', 'deletion', 'access')),
    attendees_id TEXT REFERENCES attendees ON DELETE SET NULL,
    acl_id TEXT REFERENCES acls ON DELETE SET NULL,
    email TEXT,
    subject TEXT,
    time TEXT,
    place TEXT,
    outdated BOOLEAN NOT NULL DEFAULT 0
);
