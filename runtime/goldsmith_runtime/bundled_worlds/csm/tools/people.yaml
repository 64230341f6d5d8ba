# Users

find_user:
  about: Get a user, whether staff or a customer, by full name. Gives {} if there is none; list_users shows namesakes.
  get: user
  find: {name!: {named: true, match: ignoring_case, tidy: trim}}
  omit: &details [phone, sys_created_on, sys_updated_on]
  otherwise: {}

find_user_by_email:
  about: Get the user who has this email address. Gives {} if there is none.
  get: user
  find: {email!: {references: user.email}}
  omit: *details
  otherwise: {}

list_users:
  about: Search users. A user must match every filter given.
  list: user
  find:
    - user_id
    - email: {references: user.email}
    - first_name: contains
    - last_name: contains
    - phone
    - role
    - location_id
    - active
    - created_after: after
    - created_before: before
  omit: sys_updated_on

add_new_user:
  about: Add a member of staff, or a customer's portal user. The email address must not be in use.
  create: user
  set:
    - first_name!
    - last_name!
    - email!:
        format: &email {glob: "?*@?*.?*", never: ["* *", "*@*@*"], example: ada@example.com}
    - phone
    - role!
    - location_id
    - active!
  unique: [email]

update_user_details:
  about: Change a user's name, contact details, role or location, or switch the account on or off.
  update: user
  find: user_id!
  set: [first_name, last_name, email: {format: *email}, phone, role, location_id, active]
  unique: [email]
  repeatable: true

# Groups

find_user_group:
  about: Get the group with exactly this name. Gives {} if there is none.
  get: user_group
  find: {name!: {references: user_group.name}}
  omit: [sys_created_on, sys_updated_on]
  otherwise: {}

list_user_groups:
  about: Search groups.
  list: user_group
  find: [group_id, name: contains, type, active, created_after: after, created_before: before]
  omit: sys_updated_on

add_new_user_group:
  about: Add a group, under a name that is not in use.
  create: user_group
  set: [name!, type!, active!]
  unique: [name]

update_user_group:
  about: Rename a group, change its type, or switch it on or off.
  update: user_group
  find: group_id!
  set: [name, type, active]
  unique: [name]
  repeatable: true

# Members

check_user_membership:
  about: Say whether a user is in a group, with the membership's id if so.
  get: user_group_member
  find: [user_id!, group_id!]
  answer: {exists: true, member_id: $value}
  otherwise: {exists: false, member_id: null}

list_group_members:
  about: Search memberships, to see who is in a group or which groups a user is in.
  list: user_group_member
  find: [member_id, group_id, user_id, created_after: after, created_before: before]

add_new_group_member:
  about: Put a user in a group that they are not yet in.
  create: user_group_member
  set: [group_id!, user_id!]
  unique: [[group_id, user_id]]

remove_group_membership:
  about: Take a user out of a group. Give the membership's id, or both the group and the user.
  delete: user_group_member
  find: [member_id, group_id, user_id]
  needs: [member_id, [group_id, user_id]]
  answer: {deleted: $count}
