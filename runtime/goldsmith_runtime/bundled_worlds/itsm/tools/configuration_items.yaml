find_configuration_item_by_serial_number:
  about: Get the configuration item (a device, server or other asset) with this serial number.
  get: configuration_item
  find: {serial_number!: {references: configuration_item.serial_number}}

find_configuration_items:
  about: Search configuration items, newest first. An item must match every filter given.
  list: configuration_item
  find:
    - configuration_item_id
    - owner_id
    - location_id
    - serial_number: {references: configuration_item.serial_number}
    - status
    - cost
    - created_after: after
    - created_before: until
  order: created_on DESC, configuration_item_id DESC
  answer: {configuration_items: $rows, total_count: $count}

register_configuration_item:
  about: Record a new device, server or other asset. Its name and its serial number must not be in use.
  create: configuration_item
  set: [name!, owner_id!, location_id!, serial_number!, status!, cost!: {min: 0}]
  unique: [name, serial_number]

update_configuration_item:
  about: Change a configuration item's name, owner, location, serial number, status or cost.
  update: configuration_item
  find: configuration_item_id!
  set: [name, owner_id, location_id, serial_number, status, cost: {min: 0}]
  unique: [serial_number]
  repeatable: status

# The items that an incident affects

list_incident_affected_cis:
  about: Search the links between incidents and the configuration items they affect, newest first.
  list: incident_affected_cis
  find: &affected
    - incident_affected_cis_id
    - configuration_item
    - incident_id
    - created_after: {match: after, where: datetime(created_on) > datetime(:created_after)}
    - created_before: {match: until, where: datetime(created_on) <= datetime(:created_before)}
  order: created_on DESC
  answer: {incident_affected_cis: $rows, total_count: $count}

link_affected_ci_to_incident:
  about: Record that an incident affects a configuration item.
  create: incident_affected_cis
  set: [configuration_item!, incident_id!]
  unique: [[configuration_item, incident_id]]

remove_affected_ci_from_incident:
  about: Remove every link between an incident and an affected item that matches all the filters. Give at least one.
  delete: incident_affected_cis
  find: *affected
