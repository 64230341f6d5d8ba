list_requisitions:
  about: Search purchase requisitions.
  list: requisition
  find: [requisition_id, purpose: contains, requester_id, approver_id, warehouse_id, status]
  names: true

list_requisition_lines:
  about: List what is on a requisition, or the requisitions that ask for a product.
  list: requisition_line
  find: [requisition_id, product_id]
  needs: any
  names: true

create_requisition:
  about: Start a draft requisition in your name. Add its lines, then submit it.
  create: requisition
  set: [purpose!, cost_centre_id!, warehouse_id!]
  values: {requester_id: $user.user_id}
  guards:
    - refuse: NOT (SELECT active FROM cost_centre WHERE cost_centre_id = :cost_centre_id)
      say: The cost centre :cost_centre_id is closed.

add_requisition_line:
  about: Add a product to your draft requisition, at its standard cost.
  create: requisition_line
  set: [requisition_id!, product_id!, quantity!: {min: 1, max: 100000}]
  values:
    unit_price: SELECT standard_cost FROM product WHERE product_id = :product_id
    amount: round(:quantity * $new.unit_price, 2)
  guards:
    - &your_draft
      refuse: |
        (SELECT status != 'draft' OR requester_id != $user.user_id FROM requisition
          WHERE requisition_id = :requisition_id)
      say: :requisition_id is not a draft of yours. Only its requester changes it, and only until it is submitted.
    - refuse: NOT (SELECT active FROM product WHERE product_id = :product_id)
      say: :product_id is discontinued.
  then: UPDATE requisition SET total = round(total + $new.amount, 2) WHERE requisition_id = :requisition_id

remove_requisition_line:
  about: Take a product off your draft requisition. To change a line, remove it and add it again.
  delete: requisition_line
  find: [requisition_id!, product_id!]
  guards: [*your_draft]
  then: UPDATE requisition SET total = round(total - $old.amount, 2) WHERE requisition_id = :requisition_id

submit_requisition:
  about: Send your draft requisition to an approver. They are not notified by this.
  update: requisition
  find: requisition_id!
  set: approver_id!
  repeatable: true
  values: {status: "'submitted'"}
  guards:
    - *your_draft
    - refuse: NOT EXISTS (SELECT 1 FROM requisition_line WHERE requisition_id = :requisition_id)
      say: :requisition_id has no lines.
    - refuse: :approver_id = $old.requester_id
      say: Nobody approves their own requisition.
    - refuse: |
        NOT EXISTS (SELECT 1 FROM user JOIN role_permission USING (role)
          WHERE user_id = :approver_id AND active AND permission = 'approve' AND approval_limit >= $old.total)
      say: :approver_id cannot approve $old.total. Choose an active approver whose limit covers it.

approve_requisition:
  about: Approve a requisition that was submitted to you.
  update: requisition
  permission: approve
  find: requisition_id!
  values: {status: "'approved'"}
  guards:
    - &yours_to_decide
      refuse: $old.status != 'submitted' OR $old.approver_id IS NOT $user.user_id
      say: :requisition_id does not await your decision. It is $old.status, and its approver is $old.approver_id.
    - refuse: $old.requester_id = $user.user_id
      say: Nobody approves their own requisition.
    - refuse: $old.total > $user.approval_limit
      say: The total of $old.total is above your approval limit of $user.approval_limit.

reject_requisition:
  about: Reject a requisition that was submitted to you.
  update: requisition
  permission: approve
  find: requisition_id!
  set: rejection_reason!
  values: {status: "'rejected'"}
  guards: [*yours_to_decide]

cancel_requisition:
  about: Withdraw a requisition of yours that has not been ordered.
  update: requisition
  find: requisition_id!
  values: {status: "'cancelled'"}
  guards:
    - refuse: $old.requester_id != $user.user_id
      say: Only its requester, $old.requester_id, can withdraw :requisition_id.
    - refuse: $old.status NOT IN ('draft', 'submitted', 'approved')
      say: :requisition_id is $old.status, so it cannot be withdrawn.
