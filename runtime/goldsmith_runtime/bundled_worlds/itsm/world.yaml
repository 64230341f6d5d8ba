name: itsm
title: IT service management
description: >-
  A service desk: incidents, problems and changes, with the people, equipment, services, knowledge articles and
  service level agreements around them.
users: users
tenants: {table: organization, column: org_id}

# These hold for a column of that name in any table.
columns:
  org_id: {label: Organisation}
  created_at: {label: Created, stamp: created}
  created_on: {label: Created, stamp: created}
  updated_at: {label: Updated, stamp: updated}
  updated_on: {label: Updated, stamp: updated}
  short_description: {compare: prose}
  description: {compare: prose}
  worknotes: {label: Work notes, compare: prose}
  close_notes: {compare: prose}
  service_classification: {label: Classification}

tables:
  organization:
    label: Organisation
    title: [name]
    columns:
      org_id: {label: ID, pattern: "ORG_{:03}"}

  role:
    title: [name]
    columns:
      role_id: {pattern: "ROLE_{:03}"}

  permission:
    title: [resource, action]
    columns:
      perm_id: {pattern: "PERM_{:03}"}

  role_permission:
    title: [role_id, perm_id]
    columns:
      perm_id: {label: Permission}

  location:
    title: [name]
    columns:
      location_id: {pattern: "LOC_{:03}"}
      plot_no: {label: Plot number}

  users:
    label: User
    title: [first_name, last_name]
    columns:
      user_id: {pattern: "USER_{:03}"}
      static_token: {label: Access token, secret: true, compare: ignored}
      role: {irreversible: [admin]}

  user_role:
    label: Role assignment
    title: [user_id, role_id]
    irreversible: true

  user_group:
    label: Group
    title: [name]
    columns:
      group_id: {pattern: "GROUP_{:03}"}

  user_group_member:
    label: Group member
    title: [user_id, group_id]
    irreversible: true
    columns:
      member_id: {pattern: "MEMBER_{:03}"}

  service:
    title: [name]
    columns:
      service_id: {pattern: "SVC_{:03}"}

  service_offering:
    title: [name]
    columns:
      service_offering_id: {pattern: "SVCOFF_{:03}"}
      business_service: {label: Parent service}

  configuration_item:
    title: [name]
    columns:
      configuration_item_id: {pattern: "CI_{:03}"}
      status: {irreversible: [disposed]}

  incident_template:
    title: [name]
    columns:
      incident_template_id: {pattern: "TMPL_{:03}"}

  incident:
    title: [number, short_description]
    columns:
      incident_id: {pattern: "INC_{:03}"}
      number: {pattern: "INC-{:06}", numbered_by: incident_id}
      resolution_notes: {compare: prose}
      resolved: {label: Resolved at, only_while: {status: [resolved, closed]}}
      service_display: {label: Service name}
      service_offering_display: {label: Service offering name}
      configuration_item_display: {label: Configuration item name}
      assigned_to_display: {label: Assignee name}
      assignment_group_display: {label: Assignment group name}
      parent_incident_display: {label: Parent incident name}
      problem_display: {label: Problem name}
      change_request_display: {label: Change request name}
      incident_template_display: {label: Incident template name}
      status: {irreversible: [closed, canceled]}
      on_hold_reason: {only_while: {status: on_hold}}
      resolved_by: {only_while: {status: [resolved, closed]}}
      resolution_code: {only_while: {status: [resolved, closed, canceled]}}

  child_incident:
    label: Child incident link
    title: [parent_incident, child_incident]
    columns:
      child_incident_mapping_id: {pattern: "CINC_{:03}"}

  problem:
    title: [number, problem_statement]
    columns:
      problem_id: {pattern: "PRB_{:03}"}
      number: {pattern: "PRB{:07}"}
      problem_statement: {compare: prose}
      original_task: {label: Original incident}
      workaround: {compare: prose}
      fix_notes: {compare: prose}
      status: {irreversible: [closed]}

  change:
    label: Change request
    title: [number, short_description]
    columns:
      change_id: {pattern: "CHG_{:03}"}
      number: {pattern: "CHG{:07}"}
      implementation_plan: {compare: prose}
      testing_plan: {compare: prose}
      cab_required: {label: Advisory board approval required}
      category: {former_choices: [database]}
      priority: {former_choices: [medium]}
      close_code: {former_choices: [withdrawn], only_while: {status: [closed, canceled]}}
      status: {irreversible: [closed, canceled]}

  change_request_mapping:
    label: Change request link
    title: [change_id, incident_id, problem_id]
    columns:
      change_request_mapping_id: {pattern: "CRM_{:03}"}
      change_id: {label: Change request}

  knowledge:
    label: Knowledge article
    title: [kb_number, title]
    columns:
      knowledge_id: {pattern: "KB_{:03}"}
      kb_number: {label: Number, pattern: "KB{:07}"}
      body: {compare: prose}

  incident_knowledge:
    label: Knowledge link
    title: [incident_id, knowledge_id]
    columns:
      incident_kb_id: {pattern: "IKB_{:03}"}
      knowledge_id: {label: Knowledge article}

  incident_affected_cis:
    label: Affected item
    title: [incident_id, configuration_item]
    columns:
      incident_affected_cis_id: {pattern: "TASKCI_{:03}"}

  sla_definition:
    label: SLA definition
    title: [name]
    columns:
      sla_def_id: {pattern: "SLA_{:03}"}
      target_mins: {label: Target in minutes}
      pause_on_pending: {label: Pauses while on hold}

  incident_sla:
    label: Incident SLA
    title: [incident_id, sla_def_id]
    columns:
      incident_sla_id: {pattern: "TSLA_{:03}"}
      sla_def_id: {label: SLA definition}
      completed_time: {only_while: {stage: [completed, cancelled, breached]}}

  notification:
    title: [subject]
    irreversible: true
    editable_while: {status: queued}
    columns:
      notification_id: {pattern: "NOTIF_{:03}"}
      email: {label: Recipient}
      subject: {compare: prose}
      message: {compare: prose}
