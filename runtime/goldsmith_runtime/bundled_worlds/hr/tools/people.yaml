# Users

get_user:
  about: Get one user by id.
  get: user
  find: user_id!

get_user_using_email:
  about: Get the user who has this work email address.
  get: user
  find: {email!: {match: ignoring_case, references: user.email}}

get_user_using_name:
  about: Get the user with exactly this first and last name.
  get: user
  find: [first_name!, last_name!]

list_users:
  about: Search users, a page at a time.
  list: user
  find:
    - roles: {column: role, many: true}
    - active
    - email_like: {column: email, match: contains}
    - first_name_like: {column: first_name, match: contains}
    - last_name_like: {column: last_name, match: contains}
  inputs:
    - limit: {type: integer, min: 1, max: 100, about: The most users to give. By default 50.}
    - offset: {type: integer, min: 0, about: How many users to skip.}
    - order_by:
        about: What to sort by. By default created_at.
        choices: [user_id, first_name, last_name, email, phone, role, active, created_at, updated_at]
    - order_direction: {choices: [asc, desc], about: Which way to sort. By default asc.}
  order: |
    iif(:order_direction IS 'desc', -1, 1) * rank() OVER (ORDER BY CASE :order_by
      WHEN 'user_id' THEN user_id WHEN 'first_name' THEN first_name WHEN 'last_name' THEN last_name
      WHEN 'email' THEN email WHEN 'phone' THEN phone WHEN 'role' THEN role WHEN 'active' THEN active
      WHEN 'updated_at' THEN updated_at ELSE created_at END)
  limit: coalesce(:limit, 50)
  offset: :offset
  answer: {users: $rows, total_count: $total, returned_count: $count}

add_new_user:
  about: Add a user to your organisation. Neither the email address nor the full name may be in use there.
  create: user
  permission: users
  set:
    - first_name!: &name
        max: 60
        tidy: trim
        format: {glob: "*", never: "*[0-9@#$%^&*()!~`<>=+_/]*", example: Mary-Jane O'Neill}
    - last_name!: *name
    - email!: &email
        format: {glob: "?*@?*.?*", never: ["*[ *&^%#$]*", "*@*@*"], example: ada@example.com}
    - phone: {max: 30}
    - role!
    - active
  values: {static_token: "'token_' || lower(hex($new.org_id || $new.email))"}
  unique: &full_name [[first_name, last_name, org_id]]
  then: |
    INSERT INTO user_role (user_id, role_id, org_id, created_at, updated_at)
    SELECT $new.user_id, role_id, $new.org_id, $now, $now FROM role WHERE name = $new.role

update_user_details:
  about: Change a user's name, contact details or role, or switch the account on or off.
  update: user
  permission: users
  find: user_id!
  set: [first_name: *name, last_name: *name, email: *email, phone: {max: 30}, role, active]
  unique: *full_name
  then:
    - DELETE FROM user_role WHERE user_id = $new.user_id AND $new.role != $old.role
    - |
      INSERT INTO user_role (user_id, role_id, org_id, created_at, updated_at)
      SELECT $new.user_id, role_id, $new.org_id, $now, $now FROM role WHERE name = $new.role AND name != $old.role

# Groups

find_group_by_name:
  about: Get the group with exactly this name.
  get: user_group
  find: {name!: {references: user_group.name}}

list_user_groups:
  about: Search groups. With no filter, it lists them all.
  list: user_group
  find: [group_id, name: {references: user_group.name}, active, type]
  answer: {groups: $rows, total_count: $count}

add_new_user_group:
  about: Add a group, under a name that is not in use.
  create: user_group
  permission: groups
  set:
    - name!: &group_name
        max: 80
        format: {glob: "*", never: "*[@#$%^&*()!~`]*", example: Payroll Team}
    - type!
    - active

update_user_group:
  about: Rename a group, change its type, or switch it on or off.
  update: user_group
  permission: groups
  find: group_id!
  set: [name: *group_name, type, active]

list_group_members:
  about: List the members of a group, with their names.
  list: user_group_member
  find: [group_id!: {exists: true}, member_id, user_id]
  names: true
  answer: {members: $rows, total_count: $count}

add_new_group_member:
  about: Put a user in a group that they are not yet in.
  create: user_group_member
  permission: groups
  set: [group_id!, user_id!]
  names: true

remove_group_membership:
  about: Take a user out of a group. Gives the membership that was removed.
  delete: user_group_member
  permission: groups
  find: [group_id!, user_id!]
  names: true
  answer: $row
