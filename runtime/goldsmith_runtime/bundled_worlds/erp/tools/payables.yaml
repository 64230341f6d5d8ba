list_supplier_invoices:
  about: Search the invoices received from suppliers.
  list: supplier_invoice
  find:
    - supplier_invoice_id
    - supplier_id
    - purchase_order_id
    - invoice_number: ignoring_case
    - status
    - due_by: {column: due_date, about: Due on or before this date., where: "date(due_date) <= date(:due_by)"}
  names: true

list_supplier_invoice_lines:
  about: List what a supplier's invoice charges for.
  list: supplier_invoice_line
  find: {supplier_invoice_id!: {exists: true}}
  names: true

enter_supplier_invoice:
  about: Enter a supplier's invoice against its purchase order. Add its lines, then match it.
  create: supplier_invoice
  permission: enter_invoices
  set: [purchase_order_id!, invoice_number!: {tidy: trim}, invoice_date!, total!: {min: 0.01, max: 100000000}]
  values:
    total: round($new.total, 2)
    entered_by: $user.user_id
    supplier_id: SELECT supplier_id FROM purchase_order WHERE purchase_order_id = :purchase_order_id
    due_date: SELECT date(:invoice_date, payment_days || ' days') FROM supplier WHERE supplier_id = $new.supplier_id
  guards:
    - refuse: (SELECT status FROM purchase_order WHERE purchase_order_id = :purchase_order_id) IN ('draft', 'cancelled')
      say: :purchase_order_id has not been issued, or is cancelled.
    - refuse: |
        EXISTS (SELECT 1 FROM purchase_order LEFT JOIN goods_receipt USING (purchase_order_id)
          WHERE purchase_order_id = :purchase_order_id AND $user.user_id IN (buyer_id, received_by))
      say: You placed or received :purchase_order_id, so someone else must enter its invoice.
    - refuse: |
        EXISTS (SELECT 1 FROM supplier_invoice
          WHERE supplier_id = $new.supplier_id AND lower(invoice_number) = lower(:invoice_number)
            AND status != 'rejected')
      say: This supplier's invoice :invoice_number has already been entered.
    - refuse: date(:invoice_date) > $now
      say: An invoice cannot be dated in the future.

add_supplier_invoice_line:
  about: Add a line to an entered invoice, with the quantity and price that the supplier charged.
  create: supplier_invoice_line
  permission: enter_invoices
  set: [supplier_invoice_id!, product_id!, quantity!: {min: 1, max: 100000}, unit_price!: {min: 0.01, max: 1000000}]
  values: {amount: "round(:quantity * :unit_price, 2)"}
  guards:
    - &unmatched
      refuse: (SELECT status FROM supplier_invoice WHERE supplier_invoice_id = :supplier_invoice_id) != 'entered'
      say: The lines of :supplier_invoice_id are fixed, since it has been through the match or was rejected.
    - refuse: |
        NOT EXISTS (SELECT 1 FROM supplier_invoice JOIN purchase_order_line USING (purchase_order_id)
          WHERE supplier_invoice_id = :supplier_invoice_id AND product_id = :product_id)
      say: :product_id is not on this invoice's purchase order.

remove_supplier_invoice_line:
  about: Take a mistyped line off an invoice that has not been through the match.
  delete: supplier_invoice_line
  permission: enter_invoices
  find: [supplier_invoice_id!, product_id!]
  guards: [*unmatched]

match_supplier_invoice:
  about: >-
    Run the three-way match of invoice, purchase order and goods received. The invoice goes on hold if it charges for
    more than has been received and not yet invoiced, or if a price is outside the tolerance. Otherwise it is matched.
  update: supplier_invoice
  permission: enter_invoices
  find: supplier_invoice_id!
  values:
    variance: |
      SELECT CASE
        WHEN max(billed.quantity > received - invoiced) THEN 'quantity'
        WHEN max(round(abs(billed.unit_price / ordered.unit_price - 1) * 100, 6)
          > (SELECT total(value) FROM setting WHERE name = 'price_tolerance_percent')) THEN 'price'
      END
      FROM supplier_invoice_line AS billed JOIN purchase_order_line AS ordered USING (product_id)
      WHERE supplier_invoice_id = :supplier_invoice_id AND purchase_order_id = $old.purchase_order_id
    status: iif($new.variance IS NULL, 'matched', 'on_hold')
  guards:
    - refuse: $old.status NOT IN ('entered', 'on_hold')
      say: :supplier_invoice_id is $old.status. Only an invoice that is entered or on hold can be matched.
    - refuse: |
        $old.total
        != (SELECT round(total(amount), 2) FROM supplier_invoice_line WHERE supplier_invoice_id = :supplier_invoice_id)
      say: The lines of :supplier_invoice_id do not add up to its total of $old.total.

accept_price_variance:
  about: Accept the prices of an invoice that is on hold for them, so that it can be posted.
  update: supplier_invoice
  permission: approve
  find: supplier_invoice_id!
  values: {status: "'matched'", variance_accepted_by: $user.user_id}
  guards:
    - refuse: $old.status != 'on_hold' OR $old.variance IS NOT 'price'
      say: :supplier_invoice_id is not on hold for its prices. A quantity variance cannot be accepted.
    - refuse: |
        $user.user_id
        IN ($old.entered_by, (SELECT buyer_id FROM purchase_order WHERE purchase_order_id = $old.purchase_order_id))
      say: You entered this invoice or placed its order, so someone else must accept it.
    - &within_limit
      refuse: $old.total > $user.approval_limit
      say: The total of $old.total is above your approval limit of $user.approval_limit.

reject_supplier_invoice:
  about: Reject an invoice that has not been posted. A corrected one may then be entered under the same number.
  update: supplier_invoice
  permission: enter_invoices
  find: supplier_invoice_id!
  set: rejection_reason!
  values: {status: "'rejected'"}
  guards:
    - refuse: $old.status NOT IN ('entered', 'matched', 'on_hold')
      say: :supplier_invoice_id is $old.status, so it cannot be rejected.

post_supplier_invoice:
  about: Post a matched invoice to accounts payable. Any difference from standard cost goes to purchase price variance.
  update: supplier_invoice
  permission: enter_invoices
  find: supplier_invoice_id!
  inputs: &dated {posting_date: {about: The date in the books. By default today.}}
  values: {status: "'posted'", posting_date: "date(coalesce(:posting_date, $now))"}
  guards:
    - refuse: $old.status != 'matched'
      say: :supplier_invoice_id is $old.status. Only a matched invoice can be posted.
    - refuse: |
        EXISTS (SELECT 1 FROM supplier_invoice_line AS billed JOIN purchase_order_line USING (product_id)
          WHERE supplier_invoice_id = :supplier_invoice_id AND purchase_order_id = $old.purchase_order_id
            AND billed.quantity > received - invoiced)
      say: Another invoice for these goods has been posted since :supplier_invoice_id was matched.
    - &open_period
      refuse: |
        date(:posting_date) > $now OR NOT EXISTS (
          SELECT 1 FROM period WHERE month = substr(coalesce(:posting_date, $now), 1, 7) AND status = 'open')
      say: The posting date must be in an open period, and not in the future.
    - refuse: $new.posting_date < date($old.invoice_date)
      say: An invoice cannot be posted before its own date, $old.invoice_date.
  then:
    - |
      UPDATE purchase_order_line SET invoiced = invoiced + billed.quantity FROM supplier_invoice_line AS billed
      WHERE supplier_invoice_id = :supplier_invoice_id AND purchase_order_id = $old.purchase_order_id
        AND purchase_order_line.product_id = billed.product_id
    - | # Debit goods received not invoiced, credit accounts payable, at standard cost.
      INSERT INTO journal_entry (entry_id, debit_account, credit_account, amount, posting_date, document)
      SELECT $next.journal_entry, '2100', '2000', round(total(quantity * standard_cost), 2), $new.posting_date,
        :supplier_invoice_id
      FROM supplier_invoice_line JOIN product USING (product_id) WHERE supplier_invoice_id = :supplier_invoice_id
    - | # The rest goes between purchase price variance and accounts payable.
      INSERT INTO journal_entry (entry_id, debit_account, credit_account, amount, posting_date, document)
      SELECT $next.journal_entry, iif($old.total > amount, '5100', '2000'), iif($old.total > amount, '2000', '5100'),
        round(abs($old.total - amount), 2), posting_date, document
      FROM journal_entry WHERE document = :supplier_invoice_id AND debit_account = '2100' AND amount != $old.total

pay_supplier_invoice:
  about: Pay a posted invoice in full, to the supplier's bank account.
  update: supplier_invoice
  permission: pay
  find: supplier_invoice_id!
  inputs: *dated
  values: {status: "'paid'", paid_on: "date(coalesce(:posting_date, $now))"}
  guards:
    - refuse: $old.status != 'posted'
      say: :supplier_invoice_id is $old.status. Only a posted invoice can be paid.
    - refuse: $user.user_id IN ($old.entered_by, (SELECT entered_by FROM supplier WHERE supplier_id = $old.supplier_id))
      say: You entered this invoice or the supplier's bank account, so someone else must pay it.
    - refuse: (SELECT status FROM supplier WHERE supplier_id = $old.supplier_id) != 'approved'
      say: The supplier $old.supplier_id is blocked or awaits approval.
    - *within_limit
    - *open_period
    - refuse: $new.paid_on < date($old.posting_date)
      say: A payment cannot be dated before its invoice was posted, on $old.posting_date.
  then: | # Debit accounts payable, credit bank.
    INSERT INTO journal_entry (entry_id, debit_account, credit_account, amount, posting_date, document)
    VALUES ($next.journal_entry, '2000', '1000', $old.total, $new.paid_on, :supplier_invoice_id)
