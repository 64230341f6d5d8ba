list_sales_orders:
  about: Search sales orders.
  list: sales_order
  find: [sales_order_id, customer_id, deal_id, warehouse_id, status, customer_reference]
  names: true

list_sales_order_lines:
  about: List what is on a sales order.
  list: sales_order_line
  find: {sales_order_id!: {exists: true}}
  names: true

create_sales_order:
  about: Start a draft sales order. Add its lines, then confirm it.
  create: sales_order
  permission: sell
  set: [customer_id!, warehouse_id!, deal_id, customer_reference: {tidy: trim}]
  values: {entered_by: $user.user_id}
  guards:
    - refuse: (SELECT customer_id != :customer_id OR stage = 'lost' FROM deal WHERE deal_id = :deal_id)
      say: :deal_id is lost, or is another customer's deal.
    - refuse: |
        EXISTS (SELECT 1 FROM sales_order
          WHERE customer_id = :customer_id AND customer_reference = :customer_reference AND status != 'cancelled')
      say: This customer's order :customer_reference has already been entered.

add_sales_order_line:
  about: Add a product to a draft sales order, at its list price less any discount.
  create: sales_order_line
  permission: sell
  set: [sales_order_id!, product_id!, quantity!: {min: 1, max: 100000}, discount_percent: {min: 0, max: 100}]
  values:
    unit_price: SELECT list_price FROM product WHERE product_id = :product_id
    amount: round(:quantity * $new.unit_price * (100 - $new.discount_percent) / 100.0, 2)
  guards:
    - &draft
      refuse: (SELECT status FROM sales_order WHERE sales_order_id = :sales_order_id) != 'draft'
      say: :sales_order_id is no longer a draft.
    - refuse: NOT (SELECT active FROM product WHERE product_id = :product_id)
      say: :product_id is discontinued.
    - refuse: :discount_percent > $user.discount_limit
      say: You may give a discount of up to $user.discount_limit per cent.
  then: UPDATE sales_order SET total = round(total + $new.amount, 2) WHERE sales_order_id = :sales_order_id

remove_sales_order_line:
  about: Take a product off a draft sales order. To change a line, remove it and add it again.
  delete: sales_order_line
  permission: sell
  find: [sales_order_id!, product_id!]
  guards: [*draft]
  then: UPDATE sales_order SET total = round(total - $old.amount, 2) WHERE sales_order_id = :sales_order_id

confirm_sales_order:
  about: Check a draft order against the customer's credit, and reserve its stock.
  update: sales_order
  permission: sell
  find: sales_order_id!
  values: {status: "'confirmed'"}
  guards:
    - *draft
    - refuse: NOT EXISTS (SELECT 1 FROM sales_order_line WHERE sales_order_id = :sales_order_id)
      say: :sales_order_id has no lines.
    - &in_good_standing
      refuse: (SELECT status FROM customer WHERE customer_id = $old.customer_id) != 'active'
      say: The account of $old.customer_id is on hold or closed.
    - refuse: |
        round($old.total + (SELECT total(outstanding) FROM sales_invoice WHERE customer_id = $old.customer_id)
          + (SELECT total(total) FROM sales_order
             WHERE customer_id = $old.customer_id AND status IN ('confirmed', 'shipped')), 2)
        > (SELECT credit_limit FROM customer WHERE customer_id = $old.customer_id)
      say: This order of $old.total would take $old.customer_id over their credit limit.
    - refuse: |
        EXISTS (SELECT 1 FROM sales_order_line AS line
          LEFT JOIN stock ON stock.product_id = line.product_id AND warehouse_id = $old.warehouse_id
          WHERE sales_order_id = :sales_order_id AND quantity > coalesce(on_hand - reserved, 0))
      say: $old.warehouse_id has too little available for this order. Compare its lines with list_stock.
  then: |
    UPDATE stock SET reserved = reserved + quantity FROM sales_order_line AS line
    WHERE sales_order_id = :sales_order_id AND stock.product_id = line.product_id AND warehouse_id = $old.warehouse_id

cancel_sales_order:
  about: Cancel an order that has not been shipped, and free its reserved stock.
  update: sales_order
  permission: sell
  find: sales_order_id!
  values: {status: "'cancelled'"}
  guards:
    - refuse: $old.status NOT IN ('draft', 'confirmed')
      say: :sales_order_id is $old.status, so it cannot be cancelled.
  then: |
    UPDATE stock SET reserved = reserved - quantity FROM sales_order_line AS line
    WHERE sales_order_id = :sales_order_id AND stock.product_id = line.product_id AND warehouse_id = $old.warehouse_id
      AND $old.status = 'confirmed'

ship_sales_order:
  about: Ship a confirmed order in full. Takes the goods out of stock and posts their cost.
  update: sales_order
  permission: move_stock
  find: sales_order_id!
  inputs: &dated {posting_date: {type: instant, about: The date in the books. By default today.}}
  values: {status: "'shipped'", shipped_on: "date(coalesce(:posting_date, $now))"}
  guards:
    - refuse: $old.status != 'confirmed'
      say: :sales_order_id is $old.status. Only a confirmed order can be shipped.
    - *in_good_standing
    - &open_period
      refuse: |
        date(:posting_date) > $now OR NOT EXISTS (
          SELECT 1 FROM period WHERE month = substr(coalesce(:posting_date, $now), 1, 7) AND status = 'open')
      say: The posting date must be in an open period, and not in the future.
  then:
    - |
      UPDATE stock SET on_hand = on_hand - quantity, reserved = reserved - quantity FROM sales_order_line AS line
      WHERE sales_order_id = :sales_order_id AND stock.product_id = line.product_id AND warehouse_id = $old.warehouse_id
    - |
      INSERT INTO stock_movement (kind, product_id, quantity, from_warehouse_id, document, posting_date)
      SELECT 'shipment', product_id, quantity, $old.warehouse_id, sales_order_id, $new.shipped_on
      FROM sales_order_line WHERE sales_order_id = :sales_order_id
    - | # Debit cost of goods sold, credit inventory.
      INSERT INTO journal_entry (entry_id, debit_account, credit_account, amount, posting_date, document)
      SELECT $next.journal_entry, '5000', '1300', round(total(quantity * standard_cost), 2), $new.shipped_on,
        :sales_order_id
      FROM sales_order_line JOIN product USING (product_id) WHERE sales_order_id = :sales_order_id

list_sales_invoices:
  about: Search the invoices sent to customers.
  list: sales_invoice
  find:
    - customer_id
    - sales_order_id
    - status
    - due_by: {column: due_date, about: Due on or before this date., where: "date(due_date) <= date(:due_by)"}
  names: true

invoice_sales_order:
  about: Raise and post the invoice for a shipped order. It falls due by the customer's payment terms.
  create: sales_invoice
  permission: bill
  set: sales_order_id!
  inputs: *dated
  values:
    customer_id: SELECT customer_id FROM sales_order WHERE sales_order_id = :sales_order_id
    total: SELECT total FROM sales_order WHERE sales_order_id = :sales_order_id
    outstanding: $new.total
    posting_date: date(coalesce(:posting_date, $now))
    due_date: SELECT date($new.posting_date, payment_days || ' days') FROM customer WHERE customer_id = $new.customer_id
  guards:
    - refuse: (SELECT status FROM sales_order WHERE sales_order_id = :sales_order_id) != 'shipped'
      say: :sales_order_id has not been shipped, or is already invoiced.
    - *open_period
    - refuse: $new.posting_date < (SELECT date(shipped_on) FROM sales_order WHERE sales_order_id = :sales_order_id)
      say: An invoice cannot be dated before the goods were shipped.
  then:
    - UPDATE sales_order SET status = 'invoiced' WHERE sales_order_id = :sales_order_id
    - | # Debit accounts receivable, credit sales.
      INSERT INTO journal_entry (entry_id, debit_account, credit_account, amount, posting_date, document)
      VALUES ($next.journal_entry, '1100', '4000', $new.total, $new.posting_date, $new.sales_invoice_id)

record_customer_payment:
  about: Post money received against a sales invoice, in full or in part.
  update: sales_invoice
  permission: bill
  find: sales_invoice_id!
  inputs: [amount!: {type: number, min: 0.01, about: The amount received.}, *dated]
  values:
    outstanding: round($old.outstanding - round(:amount, 2), 2)
    status: iif($new.outstanding = 0, 'paid', 'open')
  guards:
    - refuse: $new.outstanding < 0
      say: Only $old.outstanding is outstanding on :sales_invoice_id.
    - *open_period
    - refuse: date(:posting_date) < date($old.posting_date)
      say: A payment cannot be dated before its invoice was posted, on $old.posting_date.
  then: | # Debit bank, credit accounts receivable.
    INSERT INTO journal_entry (entry_id, debit_account, credit_account, amount, posting_date, document)
    VALUES ($next.journal_entry, '1000', '1100', round(:amount, 2), date(coalesce(:posting_date, $now)),
      :sales_invoice_id)
