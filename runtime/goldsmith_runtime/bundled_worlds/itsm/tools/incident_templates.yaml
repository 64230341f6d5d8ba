get_incident_template_by_name:
  about: Get the incident template with exactly this name.
  get: incident_template
  find: {name!: {references: incident_template.name}}

get_incident_templates:
  about: Search incident templates, newest first. A template must match every filter given.
  list: incident_template
  find: [incident_template_id, name: {references: incident_template.name}, active, created_after: after,
         created_before: until]
  order: created_at DESC
  answer: {incident_templates: $rows, total_count: $count}

create_new_incident_template:
  about: Save the usual values for a kind of incident as a template, under a name that is not in use.
  create: incident_template
  set:
    - name!
    - change_request_values!:
        about: The values that the template holds for an incident.
        fields: [caller_id!, short_description!, category, channel, impact, urgency, priority, configuration_item,
                 service, service_offering]
    - active
  unique: [name]
  guards: &offering_of_the_service
    - refuse: (SELECT business_service FROM service_offering WHERE service_offering_id = $new.service_offering)
        <> $new.service
      say: $new.service_offering is not an offering of $new.service. Give a service and one of its own offerings.

update_incident_template:
  about: Rename a template, change the values it holds, or switch it on or off.
  update: incident_template
  find: incident_template_id!
  set:
    - name
    - change_request_values:
        about: The values to change. Those you leave out stay as they are.
        fields: [caller_id, short_description, category, channel, impact, urgency, priority, configuration_item,
                 service, service_offering]
    - active
  unique: [name]
  guards: *offering_of_the_service
