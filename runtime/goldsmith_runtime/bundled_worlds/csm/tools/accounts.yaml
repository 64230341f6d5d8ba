# Accounts

find_account:
  about: Get the account, meaning a customer or partner company, with exactly this name. Gives {} if there is none.
  get: account
  find: {name!: {references: account.name}}
  omit: [sys_created_on, sys_updated_on]
  otherwise: {}

get_accounts:
  about: Search accounts. With no filter, it lists them all.
  list: account
  find:
    - account_id
    - name: contains
    - email_domain: ignoring_case
    - account_types: {column: account_type, many: true}
    - active
    - created_after: after
    - created_before: before
  omit: sys_updated_on

create_new_account:
  about: Add an account, under a name that is not in use.
  create: account
  set: [name!, account_type!, email_domain, active!]
  unique: [name]

update_account_details:
  about: Change an account's name, type or email domain, or switch it on or off.
  update: account
  find: account_id!
  set: [name, account_type, email_domain, active]
  unique: [name]
  repeatable: true

# Contacts

find_contact_by_portal_user:
  about: Get the contact that ties this portal user to an account. Gives {} if there is none.
  get: contact
  find: portal_user_id!
  omit: [is_primary, sys_created_on, sys_updated_on]
  otherwise: {}

find_contacts:
  about: Search contacts. A contact's name and email address are those of its portal user.
  list: contact
  find: [contact_id, account_id, portal_user_id, active, is_primary, created_after: after, created_before: before]
  omit: sys_updated_on

create_contact:
  about: Make a user a contact of an account. A user can be the contact of one account only.
  create: contact
  set: [account_id!, portal_user_id!, active!, is_primary!]
  unique: [portal_user_id]

update_contact:
  about: Change a contact. Making one primary does not change the account's other contacts.
  update: contact
  find: contact_id!
  set: [account_id, portal_user_id, active, is_primary]
  unique: [portal_user_id]
  repeatable: true

# Locations

find_location:
  about: Get the site with exactly this name. Gives {} if there is none.
  get: location
  find: {name!: {references: location.name}}
  omit: [plot_no, street, sys_created_on, sys_updated_on]
  otherwise: {}

find_locations:
  about: Search the sites where people work and products are installed.
  list: location
  find:
    - location_id
    - name: contains
    - plot_no
    - street: contains
    - city
    - country
    - active
    - created_after: after
    - created_before: before
  omit: sys_updated_on

add_location:
  about: Add a site.
  create: location
  set: [name!, plot_no, street, city!, country!, active!]

update_location:
  about: Change a site's name or address, or switch it on or off.
  update: location
  find: location_id!
  set: [name, plot_no, street, city, country, active]
  repeatable: true
