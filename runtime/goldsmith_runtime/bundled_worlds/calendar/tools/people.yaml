get_user_by_email:
  about: Get a person by email address, with their time zone and whether they are still active.
  get: users
  inputs: {email!: {tidy: trim}}
  sql: |
    SELECT user_id AS id, email, name, given_name, family_name, picture, locale, timezone, is_active, is_verified
    FROM users WHERE lower(email) = lower(:email)

list_settings:
  about: List your own settings.
  list: settings
  sql: SELECT 'calendar#setting' AS kind, id, value FROM settings WHERE user_id = $user.user_id ORDER BY rowid
  answer: {kind: "calendar#settings", items: $rows}

get_settings:
  about: Get one of your own settings.
  get: settings
  inputs: {settingId!: {column: id, references: settings.id, exists: false}}
  sql: SELECT 'calendar#setting' AS kind, id, value FROM settings WHERE user_id = $user.user_id AND id = :settingId

get_colors:
  about: Get the numbered colours that calendars and events can have.
  list: colors
  function: calendar.colours.get_colors
