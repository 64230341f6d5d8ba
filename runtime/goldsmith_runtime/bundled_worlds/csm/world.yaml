name: csm
title: Customer service management
description: >-
  A supplier's support desk: customers' cases, with the accounts, contacts, installed products, contracts,
  entitlements, service level agreements and knowledge articles around them.
users: user

# These hold for a column of that name in any table.
columns:
  sys_created_on: {label: Created, stamp: created}
  sys_updated_on: {label: Updated, stamp: updated}

tables:
  location:
    title: [name]
    columns:
      plot_no: {label: Plot number}

  user:
    title: [first_name, last_name]
    columns:
      role: {irreversible: [admin]}

  user_group:
    label: Group
    title: [name]

  user_group_member:
    label: Group member
    title: [user_id, group_id]
    irreversible: true

  account:
    title: [name]
    columns:
      account_type: {label: Type}

  contact:
    title: [portal_user_id, account_id]
    columns:
      is_primary: {label: Primary contact}

  product:
    title: [name]
    columns:
      product_price: {label: Price}

  installed_product:
    title: [serial_number, product_id]
    columns:
      warranty_end: {label: Warranty ends}
      status: {irreversible: [retired]}

  contract:
    title: [account_id, contract_type, start_date]
    columns:
      contract_type: {label: Type}
      contract_price: {label: Price}

  entitlement:
    title: [account_id, product_id, support_level]
    columns:
      max_cases_per_month: {label: Monthly case limit}

  sla_definition:
    label: SLA definition
    title: [name]
    columns:
      target_mins: {label: Target in minutes}
      pause_on_pending: {label: Pauses while pending}

  customer_case:
    label: Case
    title: [number, short_description]
    columns:
      number: {pattern: "CS-{:07}"}
      short_description: {compare: prose}
      escalation: {label: Escalated}
      reopen_count: {label: Times reopened}
      closed_on: {label: Closed, only_while: {state: [closed, canceled]}}
      state: {irreversible: [closed, canceled]}
      escalation_reason: {only_while: {escalation: true}}

  case_sla:
    label: Case SLA
    title: [case_id, sla_def_id]
    columns:
      sla_def_id: {label: SLA definition}
      has_breached: {label: Breached}
      completed_time: {only_while: {stage: [completed, canceled]}}

  interaction:
    title: [contact_id, channel, started_at]
    columns:
      interacted_user: {label: Handled by}
      started_at: {label: Started}
      ended_at: {label: Ended}

  knowledge:
    label: Knowledge article
    title: [kb_number, title]
    columns:
      kb_number: {label: Number, pattern: "KB-{:07}"}
      title: {compare: prose}
      body: {compare: prose}

  case_knowledge:
    label: Article link
    title: [case_id, knowledge_id]
    columns:
      knowledge_id: {label: Article}

  notification:
    title: [email, case_id]
    irreversible: true
    columns:
      knowledge_id: {label: Article}
      email: {label: Recipient}
