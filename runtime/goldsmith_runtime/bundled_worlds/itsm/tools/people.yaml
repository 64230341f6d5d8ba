# Users

get_user:
  about: Get one user by id.
  get: users
  find: user_id!

get_user_using_email:
  about: Get the user who has this email address.
  get: users
  find:
    - email!:
        references: users.email
        format: &email
          glob: "?*@?*.*[A-Za-z][A-Za-z]"
          never: ["*[!A-Za-z0-9._%+@-]*", "*@*[@_%+]*"]
          example: ada@example.com

get_user_using_name:
  about: Get a user by full name. Among namesakes, one from your own organisation comes first; list_users shows all.
  get: users
  find: [first_name!: ignoring_case, last_name!: ignoring_case]

list_users:
  about: Search users, oldest first. A user must match every filter given.
  list: users
  find:
    - user_id
    - email: {references: users.email}
    - first_name: contains
    - last_name: contains
    - phone
    - role
    - active
    - created_after: {match: after, where: datetime(created_on) > datetime(:created_after)}
    - created_before: {match: until, where: datetime(created_on) <= datetime(:created_before)}
  order: created_on
  answer: {users: $rows, total_count: $count}

add_new_user:
  about: Add a user to your organisation. The email address and the phone number must not be in use.
  create: users
  set:
    - first_name!
    - last_name!
    - email!: {format: *email}
    - phone!:
        format: &phone
          glob: ["+?-???-???-????", "+??-???-???-????", "+???-???-???-????"]
          never: ["+*[!0-9-]*", "*-*-*-*-*"]
          example: +1-202-555-0147
    - role!
    - active!
    - user_name: {about: Sign-in name. By default first.last in small letters.}
    - location_id
  values:
    user_name: coalesce(:user_name, lower(:first_name || '.' || :last_name))
    static_token: "'token_' || lower(hex($new.user_id))"
  unique: [[org_id, email], phone]
  guards:
    - refuse: :user_name IN (SELECT user_name FROM users)
      say: The user name :user_name is taken. Choose another.

update_user_details:
  about: Change a user's name, contact details, role, location or organisation, or switch the account on or off.
  update: users
  find: user_id!
  set:
    - first_name
    - last_name
    - email: {format: *email}
    - phone: {format: *phone}
    - role
    - active
    - user_name
    - company_id: {column: org_id}
    - location_id
  unique: [[org_id, email], phone, user_name]

# Groups

find_group_by_name:
  about: Get the group with exactly this name.
  get: user_group
  find: {name!: {references: user_group.name}}

list_user_groups:
  about: Search groups, newest first. A group must match every filter given.
  list: user_group
  find:
    - group_id
    - name: {where: "instr(name, :name)", about: "Name contains this text, in the same case."}
    - active
    - type
    - created_after: after
    - created_before: before
  order: created_on DESC
  answer: {user_groups: $rows, total_count: $count}

add_new_user_group:
  about: Add a group to your organisation. Its manager must be a user with the manager role.
  create: user_group
  set: [name!, type!, manager_id!, active, email: {format: *email}, description]
  unique: [name, email]
  guards:
    - refuse: (SELECT role FROM users WHERE user_id = :manager_id) <> 'manager'
      say: :manager_id does not have the manager role. Choose a user who does.

update_user_group:
  about: Rename a group, change its type, or switch it on or off.
  update: user_group
  find: group_id!
  set: [name, type, active]
  values: {updated_on: $old.updated_on}  # Enterprise-Worlds leaves this stamp alone
  unique: [name]

list_group_members:
  about: Search group memberships, newest first. Filter by group to see its members, or by user to see their groups.
  list: user_group_member
  find: [member_id, group_id, user_id, created_after: after, created_before: before]
  order: created_on DESC
  answer: {group_members: $rows, total_count: $count}

add_new_group_member:
  about: Put a user in a group.
  create: user_group_member
  set: [group_id!, user_id!]
  values: {org_id: SELECT org_id FROM user_group WHERE group_id = :group_id}

remove_group_membership:
  about: Take a user out of a group.
  delete: user_group_member
  find: [group_id!, user_id!, member_id]
  answer: {message: $old.user_id is no longer a member of $old.group_id.}
