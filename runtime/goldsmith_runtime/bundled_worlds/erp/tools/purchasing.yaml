list_suppliers:
  about: Search suppliers.
  list: supplier
  find: [supplier_id, name: contains, status]
  names: true

create_supplier:
  about: Add a supplier. Someone else must approve it before it gets orders or payments.
  create: supplier
  permission: keep_suppliers
  set: [name!: {tidy: trim}, bank_account!: {tidy: trim}, payment_days: {min: 0, max: 120}]
  values: {entered_by: $user.user_id}

change_supplier_bank_account:
  about: Change where a supplier is paid. It gets no orders or payments until someone else approves it again.
  update: supplier
  permission: keep_suppliers
  find: supplier_id!
  set: {bank_account!: {tidy: trim}}
  values: {entered_by: $user.user_id, status: "iif($old.status = 'blocked', 'blocked', 'pending')"}

review_supplier:
  about: Approve a supplier with its present bank account, or block it.
  update: supplier
  permission: review_suppliers
  find: supplier_id!
  set: {status!: {choices: [approved, blocked]}}
  guards:
    - refuse: :status = 'approved' AND $old.entered_by = $user.user_id
      say: You entered the bank account of $old.name, so someone else must approve it.

list_purchase_orders:
  about: Search purchase orders.
  list: purchase_order
  find: [purchase_order_id, requisition_id, supplier_id, warehouse_id, status]
  names: true

list_purchase_order_lines:
  about: List what is on a purchase order, with the quantities ordered, received and invoiced.
  list: purchase_order_line
  find: {purchase_order_id!: {exists: true}}
  names: true

create_purchase_order:
  about: Turn an approved requisition into a draft purchase order with the same lines.
  create: purchase_order
  permission: buy
  set: [requisition_id!, supplier_id!]
  values:
    buyer_id: $user.user_id
    warehouse_id: SELECT warehouse_id FROM requisition WHERE requisition_id = :requisition_id
    total: SELECT total FROM requisition WHERE requisition_id = :requisition_id
  guards:
    - refuse: (SELECT status FROM requisition WHERE requisition_id = :requisition_id) != 'approved'
      say: :requisition_id has not been approved, or is already ordered.
    - refuse: (SELECT approver_id FROM requisition WHERE requisition_id = :requisition_id) = $user.user_id
      say: You approved :requisition_id, so someone else must order it.
    - &approved_supplier
      refuse: (SELECT status FROM supplier WHERE supplier_id = $new.supplier_id) != 'approved'
      say: The supplier $new.supplier_id is blocked or awaits approval.
  then:
    - |
      INSERT INTO purchase_order_line (purchase_order_id, product_id, quantity, unit_price)
      SELECT $new.purchase_order_id, product_id, quantity, unit_price FROM requisition_line
      WHERE requisition_id = :requisition_id
    - UPDATE requisition SET status = 'ordered' WHERE requisition_id = :requisition_id

set_purchase_price:
  about: Put the price agreed with the supplier on a line of a draft purchase order.
  update: purchase_order_line
  permission: buy
  find: [purchase_order_id!, product_id!]
  set: {unit_price!: {min: 0.01, max: 1000000}}
  values: {unit_price: "round($new.unit_price, 2)"}
  guards:
    - &draft
      refuse: (SELECT status FROM purchase_order WHERE purchase_order_id = :purchase_order_id) != 'draft'
      say: :purchase_order_id is no longer a draft.
  then: |
    UPDATE purchase_order SET total = round(total + $old.quantity * ($new.unit_price - $old.unit_price), 2)
    WHERE purchase_order_id = :purchase_order_id

issue_purchase_order:
  about: Send a draft purchase order to its supplier.
  update: purchase_order
  permission: buy
  find: purchase_order_id!
  values: {status: "'issued'"}
  guards:
    - *draft
    - *approved_supplier
    - refuse: |
        $old.total > (SELECT round(total * (100 + value) / 100, 2) FROM requisition, setting
          WHERE requisition_id = $old.requisition_id AND name = 'order_tolerance_percent')
      say: The total of $old.total is beyond the tolerance over what was approved. It needs a new requisition.

cancel_purchase_order:
  about: Cancel a purchase order on which nothing has been received. Its requisition can then be ordered again.
  update: purchase_order
  permission: buy
  find: purchase_order_id!
  values: {status: "'cancelled'"}
  guards:
    - refuse: $old.status NOT IN ('draft', 'issued')
      say: :purchase_order_id is $old.status, so it cannot be cancelled.
  then: UPDATE requisition SET status = 'approved' WHERE requisition_id = $old.requisition_id

close_purchase_order:
  about: Stop waiting for the rest of a partly received order. What did arrive can still be invoiced.
  update: purchase_order
  permission: buy
  find: purchase_order_id!
  values: {status: "'closed'"}
  guards:
    - refuse: $old.status != 'part_received'
      say: :purchase_order_id is $old.status. Only a partly received order can be closed.

list_goods_receipts:
  about: Search what has been received from suppliers.
  list: goods_receipt
  find: [purchase_order_id, product_id, delivery_note]
  names: true

receive_goods:
  about: Book one product of a delivery against its purchase order. Adds it to stock and posts it at standard cost.
  create: goods_receipt
  permission: move_stock
  set: [purchase_order_id!, product_id!, quantity!: {min: 1}, delivery_note!: {tidy: trim}]
  inputs: {posting_date: {about: The date in the books. By default today.}}
  values: {received_by: $user.user_id, posting_date: "date(coalesce(:posting_date, $now))"}
  guards:
    - refuse: |
        (SELECT status FROM purchase_order WHERE purchase_order_id = :purchase_order_id)
        NOT IN ('issued', 'part_received')
      say: :purchase_order_id is not open for deliveries.
    - refuse: (SELECT buyer_id FROM purchase_order WHERE purchase_order_id = :purchase_order_id) = $user.user_id
      say: You placed :purchase_order_id, so someone else must receive it.
    - refuse: |
        :quantity > (SELECT total(quantity - received) FROM purchase_order_line
          WHERE purchase_order_id = :purchase_order_id AND product_id = :product_id)
      say: :purchase_order_id has fewer than :quantity of :product_id still to come.
    - refuse: |
        $new.posting_date > $now
        OR NOT EXISTS (SELECT 1 FROM period WHERE month = substr($new.posting_date, 1, 7) AND status = 'open')
      say: The posting date must be in an open period, and not in the future.
  then:
    - |
      UPDATE purchase_order_line SET received = received + :quantity
      WHERE purchase_order_id = :purchase_order_id AND product_id = :product_id
    - |
      UPDATE purchase_order SET status = (SELECT iif(max(quantity - received) > 0, 'part_received', 'received')
        FROM purchase_order_line WHERE purchase_order_id = :purchase_order_id)
      WHERE purchase_order_id = :purchase_order_id
    - |
      INSERT INTO stock (product_id, warehouse_id, on_hand)
      SELECT :product_id, warehouse_id, :quantity FROM purchase_order WHERE purchase_order_id = :purchase_order_id
      ON CONFLICT (product_id, warehouse_id) DO UPDATE SET on_hand = on_hand + :quantity
    - |
      INSERT INTO stock_movement (kind, product_id, quantity, to_warehouse_id, document, posting_date)
      SELECT 'receipt', :product_id, :quantity, warehouse_id, $new.receipt_id, $new.posting_date
      FROM purchase_order WHERE purchase_order_id = :purchase_order_id
    - | # Debit inventory, credit goods received not invoiced.
      INSERT INTO journal_entry (entry_id, debit_account, credit_account, amount, posting_date, document)
      SELECT $next.journal_entry, '1300', '2100', round(:quantity * standard_cost, 2), $new.posting_date,
        $new.receipt_id
      FROM product WHERE product_id = :product_id
