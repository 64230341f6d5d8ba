# Services

get_hr_service_by_name:
  about: Get the HR service with exactly this name, with the names of its topic, template and criterion.
  get: hr_service
  find: {service_name!: {references: hr_service.service_name}}
  names: true

find_hr_services:
  about: Search the catalogue of HR services.
  list: hr_service
  find:
    - hr_service_id
    - fulfillment_type
    - topic_detail: &part {named: true, match: contains}
    - service_template: *part
    - hr_criteria: *part
    - active
  needs: any
  names: true
  answer: {services: $rows, total_count: $count}

create_new_hr_service:
  about: Add a service to the catalogue, under a name that is not in use.
  create: hr_service
  permission: hr_services
  set:
    - service_name!
    - fulfillment_type!
    - topic_detail: &named {named: true}
    - service_template: *named
    - hr_criteria: *named
    - active
  names: true

update_hr_service:
  about: Change a service. What you leave out stays as it is.
  update: hr_service
  permission: hr_services
  find: hr_service_id!
  set: [service_name, fulfillment_type, topic_detail: *named, service_template: *named, hr_criteria: *named, active]
  names: true

delete_hr_service:
  about: Withdraw a service, named by its id, its name or both. It stays on record as inactive.
  update: hr_service
  permission: hr_services
  find: [hr_service_id, service_name: {references: hr_service.service_name}]
  values: {active: "false"}
  guards:
    - refuse: NOT $old.active
      say: $old.service_name is already inactive.
  names: true

# Topics

get_topic_details:
  about: Search the topics that services are filed under.
  list: topic_detail
  find: [topic_detail_id, name: contains, active, topic_category: *part]
  needs: any
  names: true
  answer: {topic_details: $rows, total_count: $count}

add_new_topic_detail:
  about: Add a topic, under a name that is not in use.
  create: topic_detail
  permission: topic_details
  set: [name!, topic_category: *named, active]
  names: true

update_topic_detail:
  about: Rename a topic, move it to another category, or switch it on or off.
  update: topic_detail
  permission: topic_details
  find: topic_detail_id!
  set: [name, topic_category: *named, active]
  names: true

get_topic_categories:
  about: Search topic categories. Each belongs to a centre of excellence.
  list: topic_category
  find: [topic_category_id, name: contains, active, coe_type]
  needs: any
  answer: {topic_categories: $rows, total_count: $count}

add_new_topic_category:
  about: Add a topic category, under a name that is not in use.
  create: topic_category
  permission: topic_categories
  set: [name!, coe_type!, active]

update_topic_category:
  about: Rename a topic category, change its centre of excellence, or switch it on or off.
  update: topic_category
  permission: topic_categories
  find: topic_category_id!
  set: [name, coe_type, active]

# Templates

get_service_template_by_name:
  about: Get the service template with this name.
  get: service_template
  find: {name!: {match: ignoring_case, references: service_template.name}}

get_service_templates:
  about: Search service templates, which hold the values that a service's requests start with.
  list: service_template
  find: [service_template_id, name: contains, active, coe_type]
  needs: any
  answer: {service_templates: $rows, total_count: $count}

create_new_service_template:
  about: Add a service template, under a name that is not in use.
  create: service_template
  permission: service_templates
  set:
    - name!
    - change_request_values!: {about: The values that a request starts with., fields: [short_description!, category!]}
    - coe_type!
    - active

update_service_template:
  about: Change a service template.
  update: service_template
  permission: service_templates
  find: service_template_id!
  set:
    - name
    - change_request_values: {about: Replaces all of its preset values., fields: [short_description, category]}
    - coe_type
    - active
