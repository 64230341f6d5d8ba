list_acl_rules:
  about: List who has which role on a calendar. It needs the role writer.
  list: acls
  function: calendar.rules.list_acl_rules
  inputs:
    - &calendar
      calendarId!:
        column: calendar_id
        exists: false
        about: A calendar's id, "primary" for your own main calendar, or a person's email address for theirs.
    - showDeleted: {type: boolean, about: Also the rules whose role is none.}
    - maxResults: {type: integer, min: 1, max: 250, about: The size of a page. By default 100.}
    - pageToken: {about: The nextPageToken of the page before.}
    - syncToken: {about: "The nextSyncToken of an earlier answer, for only what has changed since."}

get_acl_rule:
  about: Get one access rule of a calendar. It needs the role writer.
  get: acls
  function: calendar.rules.get_acl_rule
  inputs: [*calendar, &rule {ruleId!: {column: id, references: acls.id, exists: false}}]

insert_acl_rule:
  about: >-
    Share a calendar on which you have the role owner. A freeBusyReader sees only busy times, a reader sees events, a
    writer changes them, and an owner also shares. A scope that already has a rule gets the new role in it.
  create: acls
  function: calendar.rules.insert_acl_rule
  inputs:
    - *calendar
    - &scope
      scope!:
        about: Who gets the role.
        fields:
          - type!: &type {choices: [user, group, domain, default], about: "The type default is everyone, anywhere."}
          - &value {value: {tidy: trim, about: "The email address, or the domain."}}
    - role!
    - &tell {sendNotifications: {type: boolean, about: Whether the person or group is told. By default true.}}

update_acl_rule:
  about: Set the scope of an access rule, and its role if you give one. It needs the role owner.
  update: acls
  function: calendar.rules.update_acl_rule
  inputs: [*calendar, *rule, *scope, role, *tell]

patch_acl_rule:
  about: Change the role or the scope of an access rule. It needs the role owner.
  update: acls
  function: calendar.rules.patch_acl_rule
  inputs: [*calendar, *rule, scope: {about: Who gets the role., fields: [type: *type, *value]}, role, *tell]
  needs: [role, scope]

delete_acl_rule:
  about: Remove an access rule. It needs the role owner.
  delete: acls
  function: calendar.rules.delete_acl_rule
  inputs: [*calendar, *rule]
