list_customers:
  about: Search customers. Credit used is their unpaid invoices plus orders that are confirmed and not yet invoiced.
  list: customer
  find: [customer_id, name: contains, owner_id, status]
  also:
    credit_used: |
      round((SELECT total(outstanding) FROM sales_invoice WHERE customer_id = customer.customer_id)
        + (SELECT total(total) FROM sales_order
           WHERE customer_id = customer.customer_id AND status IN ('confirmed', 'shipped')), 2)
  names: true

create_customer:
  about: Add a customer, with you as account manager. They have no credit until it is granted.
  create: customer
  permission: sell
  set: [name!: {tidy: trim}, city]
  values: {owner_id: $user.user_id}

set_customer_credit:
  about: Change a customer's credit limit or payment terms, or put their account on hold, release it or close it.
  update: customer
  permission: control_credit
  find: customer_id!
  set: [credit_limit: {min: 0}, payment_days: {min: 0, max: 120}, status]
  guards:
    - refuse: $new.credit_limit > max($old.credit_limit, $user.approval_limit)
      say: That credit limit is above your approval limit of $user.approval_limit.
    - refuse: |
        :status = 'closed' AND EXISTS (SELECT 1 FROM sales_invoice WHERE customer_id = :customer_id AND outstanding > 0)
      say: $old.name has unpaid invoices, so the account cannot be closed. Put it on hold instead.

list_contacts:
  about: Search the people who work for customers.
  list: contact
  find: [customer_id, first_name: ignoring_case, last_name: ignoring_case, active]
  names: true

create_contact:
  about: Add a person at a customer.
  create: contact
  permission: sell
  set:
    - customer_id!
    - first_name!
    - last_name!
    - email!: &email {tidy: lower, format: {glob: "?*@?*.?*", never: "* *", example: ana@customer.example}}
    - job_title

update_contact:
  about: Change a contact. Make someone who has left inactive.
  update: contact
  permission: sell
  find: contact_id!
  set: [first_name, last_name, email: *email, job_title, active]

list_deals:
  about: Search deals.
  list: deal
  find: [name: contains, customer_id, contact_id, owner_id, stage]
  names: true

sum_deals_by_stage:
  about: Add up the value of the deals at each stage.
  count: deal
  find: [owner_id]
  by: stage
  measure: round(total(amount), 2)

create_deal:
  about: Open a deal in your name, as a lead.
  create: deal
  permission: sell
  set: [name!, customer_id!, amount!: &money {min: 0, max: 100000000}, contact_id, close_date]
  values: {owner_id: $user.user_id}
  guards:
    - &their_contact
      refuse: (SELECT customer_id != $new.customer_id OR NOT active FROM contact WHERE contact_id = :contact_id)
      say: :contact_id is not an active contact of this customer.

update_deal:
  about: Change an open deal. To end it, use close_deal.
  update: deal
  permission: sell
  find: deal_id!
  set: [stage: {choices: [lead, proposal, negotiation]}, name, amount: *money, contact_id, owner_id, close_date]
  guards:
    - &still_open
      refuse: $old.stage IN ('won', 'lost')
      say: $old.deal_id is already $old.stage, and a closed deal stays as it is.
    - *their_contact

close_deal:
  about: Mark a deal as won or lost today. A won deal takes the value of its confirmed orders.
  update: deal
  permission: sell
  find: deal_id!
  set: [stage!: {choices: [won, lost]}, lost_reason]
  values:
    close_date: date($now)
    amount: |
      SELECT iif(:stage = 'won', round(total(total), 2), $old.amount) FROM sales_order
      WHERE deal_id = :deal_id AND status NOT IN ('draft', 'cancelled')
  guards:
    - *still_open
    - refuse: (:stage = 'lost') = (:lost_reason IS NULL)
      say: Give lost_reason for a lost deal, and only for a lost one.
    - refuse: :stage = 'won' AND $new.amount = 0
      say: A deal is won only when it has a confirmed sales order.
