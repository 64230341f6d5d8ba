# The catalogue

find_product:
  about: Get the product with exactly this name. Gives {} if there is none.
  get: product
  find: {name!: {references: product.name}}
  omit: &details [product_price, sys_created_on, sys_updated_on]
  otherwise: {}

find_product_by_id:
  about: Get one product by id. Gives {} if there is none.
  get: product
  find: product_id!
  omit: *details
  otherwise: {}

find_products:
  about: Search the catalogue of products, with their prices.
  list: product
  find:
    [product_id, name: contains, category, lifecycle_state, product_price, created_after: after, created_before: before]
  omit: sys_updated_on

add_new_product:
  about: Add a product to the catalogue, under a name that is not in use.
  create: product
  set: [name!, category!, lifecycle_state!, product_price: {min: 0}]
  unique: [name]

update_product:
  about: Change a product's name, category or price, or retire it.
  update: product
  find: product_id!
  set: [name, category, lifecycle_state, product_price: {min: 0}]
  unique: [name]
  repeatable: true

delete_products:
  about: Delete every product that matches the filters. A product that any record refers to can only be retired.
  delete: product
  find: [product_id, name, category, lifecycle_state, product_price, created_after: after, created_before: before]
  answer: {deleted: $count}

# Installed products

find_installed_product_by_serial:
  about: Get the unit at a customer's that has exactly this serial number. Gives {} if there is none.
  get: installed_product
  find: {serial_number!: {references: installed_product.serial_number}}
  omit: [sys_created_on, sys_updated_on]
  otherwise: {}

retrieve_installed_products:
  about: Search the units of products that accounts have.
  list: installed_product
  find:
    - installed_product_id
    - account_id
    - product_id
    - location_id
    - serial_number
    - status
    - warranty_end
    - created_after: after
    - created_before: before
  omit: sys_updated_on

register_new_installed_product:
  about: Record a unit of a product that an account has.
  create: installed_product
  set: [account_id!, product_id!, serial_number!, status!, location_id, warranty_end]
  unique: &unit [[account_id, product_id, serial_number]]

update_installed_product_details:
  about: Change a unit's status, site, warranty, owner, product or serial number.
  update: installed_product
  find: installed_product_id!
  set: [status, location_id, warranty_end, account_id, product_id, serial_number]
  unique: *unit
  repeatable: true

count_installed_product_by_status:
  about: Count installed products for each status.
  count: installed_product
  find: [account_id, product_id, location_id]
  by: status

avg_installed_per_account_by_status:
  about: For each status, the mean number of installed products among the accounts that have any in that status.
  count: installed_product
  find: [account_id, product_id, location_id]
  by: status
  measure: round(1.0 * count(*) / count(DISTINCT account_id), 2)

installed_product_warranties_ended_count:
  about: Count the installed products whose warranty ended on or before a date.
  count: installed_product
  find:
    - on_date!: {column: warranty_end, match: until, where: date(warranty_end) <= date(:on_date)}
    - account_id
    - product_id
