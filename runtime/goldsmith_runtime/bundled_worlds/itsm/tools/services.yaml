find_service_by_name:
  about: Get the service with exactly this name.
  get: service
  find: {name!: {references: service.name, tidy: trim}}

find_services:
  about: Search services, newest first. A service must match every filter given.
  list: service
  find: [service_id, name: contains, owned_by: contains, used_for, status, service_classification,
         business_criticality, created_after: after, created_before: until]
  order: created_on DESC
  answer: {services: $rows, total_count: $count}

add_new_service:
  about: Add a service to your organisation's catalogue, under a name that is not in use.
  create: service
  set: [name!, owned_by!, used_for, status, service_classification, business_criticality, description]
  unique: [name]

update_service:
  about: Change a service. What you leave out stays as it is.
  update: service
  find: service_id!
  set: [name, owned_by, used_for, status, service_classification, business_criticality, description]
  unique: [name]

# Offerings

find_service_offering_by_name:
  about: Get the service offering with exactly this name.
  get: service_offering
  find: {name!: {references: service_offering.name, tidy: trim}}

find_service_offerings:
  about: Search service offerings, newest first. An offering must match every filter given.
  list: service_offering
  find: [service_offering_id, name: contains, short_description: contains, owned_by: contains,
         parent: {column: business_service, match: contains}, used_for, status, service_classification,
         business_criticality, created_after: after, created_before: until]
  order: created_on DESC, service_offering_id DESC
  answer: {service_offerings: $rows, total_count: $count}

register_new_service_offering:
  about: Add an offering (one form in which a service is provided) under its parent service, with a name not in use.
  create: service_offering
  set: [name!, short_description!, owned_by!, parent!: {column: business_service}, used_for, status,
        service_classification, business_criticality]
  unique: [name]

update_service_offering:
  about: Change a service offering, or move it to another parent service. What you leave out stays as it is.
  update: service_offering
  find: service_offering_id!
  set: [name: {tidy: trim}, short_description: {tidy: trim}, owned_by, parent: {column: business_service}, used_for,
        status, service_classification, business_criticality]
  unique: [name]
