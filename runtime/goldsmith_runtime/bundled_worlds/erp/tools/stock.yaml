list_products:
  about: Search products, with their prices, preferred supplier and reorder levels.
  list: product
  find: [product_id, name: contains, supplier_id, active]
  names: true

update_product:
  about: Change how a product is bought, or discontinue it.
  update: product
  permission: buy
  find: product_id!
  set: [supplier_id, reorder_point: {min: 0}, reorder_quantity: {min: 1}, active]

list_warehouses:
  about: List the warehouses, with the supervisor of each.
  list: warehouse
  names: true

list_stock:
  about: Search stock levels. Available is on hand less reserved. On order is what issued purchase orders still owe.
  list: stock
  find:
    - product_id
    - warehouse_id
    - below_reorder_point:
        type: boolean
        about: Whether less is available than the product's reorder point.
        where: |
          :below_reorder_point
          = (on_hand - reserved < (SELECT reorder_point FROM product WHERE product_id = stock.product_id))
  also:
    available: on_hand - reserved
    on_order: |
      SELECT coalesce(sum(quantity - received), 0)
      FROM purchase_order_line JOIN purchase_order USING (purchase_order_id)
      WHERE product_id = stock.product_id AND warehouse_id = stock.warehouse_id
        AND status IN ('issued', 'part_received')
  names: true

list_stock_movements:
  about: Search the movements of stock into, out of and between warehouses.
  list: stock_movement
  find: [product_id, kind, document]
  needs: any
  names: true

transfer_stock:
  about: Move available stock from one warehouse to another today.
  create: stock_movement
  permission: move_stock
  set: [product_id!, quantity!: {min: 1}, from_warehouse_id!, to_warehouse_id!]
  values: {kind: "'transfer'", posting_date: date($now)}
  guards:
    - refuse: :from_warehouse_id = :to_warehouse_id
      say: Give two different warehouses.
    - refuse: |
        :quantity > (SELECT total(on_hand - reserved) FROM stock
          WHERE product_id = :product_id AND warehouse_id = :from_warehouse_id)
      say: :from_warehouse_id has fewer than :quantity available. Reserved stock cannot be moved.
  then:
    - |
      UPDATE stock SET on_hand = on_hand - :quantity
      WHERE product_id = :product_id AND warehouse_id = :from_warehouse_id
    - |
      INSERT INTO stock (product_id, warehouse_id, on_hand) VALUES (:product_id, :to_warehouse_id, :quantity)
      ON CONFLICT (product_id, warehouse_id) DO UPDATE SET on_hand = on_hand + :quantity

record_stock_count:
  about: Set the quantity on hand to what was counted, and post the gain or loss at standard cost.
  update: stock
  permission: move_stock
  find: [product_id!, warehouse_id!]
  set: {counted!: {column: on_hand, min: 0, max: 1000000, about: "The quantity counted, reserved goods included."}}
  inputs: {posting_date: {type: instant, about: The date in the books. By default today.}}
  guards:
    - refuse: :counted < $old.reserved
      say: $old.reserved are reserved for orders. Sales must cancel an order before so few can be recorded.
    - refuse: |
        (SELECT round(abs(:counted - $old.on_hand) * standard_cost, 2) FROM product WHERE product_id = :product_id)
        > $user.approval_limit
      say: The difference is worth more than your approval limit of $user.approval_limit.
    - refuse: |
        date(:posting_date) > $now OR NOT EXISTS (
          SELECT 1 FROM period WHERE month = substr(coalesce(:posting_date, $now), 1, 7) AND status = 'open')
      say: The posting date must be in an open period, and not in the future.
  then:
    - |
      INSERT INTO stock_movement (kind, product_id, quantity, from_warehouse_id, to_warehouse_id, posting_date)
      VALUES ('count', :product_id, abs(:counted - $old.on_hand), iif(:counted < $old.on_hand, :warehouse_id, NULL),
        iif(:counted > $old.on_hand, :warehouse_id, NULL), date(coalesce(:posting_date, $now)))
    - | # A loss debits stock adjustments and credits inventory. A gain does the reverse.
      INSERT INTO journal_entry (entry_id, debit_account, credit_account, amount, posting_date, document)
      SELECT $next.journal_entry, iif(:counted < $old.on_hand, '5200', '1300'),
        iif(:counted < $old.on_hand, '1300', '5200'), round(abs(:counted - $old.on_hand) * standard_cost, 2),
        date(coalesce(:posting_date, $now)), product_id
      FROM product WHERE product_id = :product_id
