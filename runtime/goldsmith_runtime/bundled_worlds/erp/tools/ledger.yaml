list_accounts:
  about: The chart of accounts as a trial balance. A debit balance is positive and a credit balance negative.
  list: account
  find: [name: contains, kind]
  inputs: {as_of: {type: instant, about: Count only what is posted up to and including this date.}}
  also:
    balance: |
      SELECT round(total(iif(debit_account = account_code, amount, -amount)), 2) FROM journal_entry
      WHERE account_code IN (debit_account, credit_account) AND status = 'posted'
        AND (:as_of IS NULL OR date(posting_date) <= date(:as_of))

list_journal_entries:
  about: Search the general ledger. Entries that the system posted name their source document.
  list: journal_entry
  find:
    - entry_id
    - status
    - document
    - account:
        about: The code of an account that is debited or credited.
        references: account.account_code
        where: :account IN (debit_account, credit_account)
    - posted_from:
        column: posting_date
        about: Posted on or after this date.
        where: date(posting_date) >= date(:posted_from)
    - posted_until:
        column: posting_date
        about: Posted on or before this date.
        where: date(posting_date) <= date(:posted_until)
  needs: any
  names: true

prepare_journal_entry:
  about: Draft a manual journal entry. It counts only when someone else has posted it.
  create: journal_entry
  permission: prepare_journals
  set: [debit_account!, credit_account!, amount!: {min: 0.01, max: 100000000}, posting_date!, memo!]
  values: {amount: "round($new.amount, 2)", status: "'draft'", prepared_by: $user.user_id}
  guards:
    - refuse: :debit_account = :credit_account
      say: Give two different accounts.
    - refuse: EXISTS (SELECT 1 FROM account WHERE account_code IN (:debit_account, :credit_account) AND is_control)
      say: A control account takes no manual entries. Correct the invoice, receipt or stock level instead.
    - &open_period
      refuse: NOT EXISTS (SELECT 1 FROM period WHERE month = substr($new.posting_date, 1, 7) AND status = 'open')
      say: $new.posting_date is not in an open period.

post_journal_entry:
  about: Approve and post a manual journal entry that someone else prepared.
  update: journal_entry
  permission: post_journals
  find: entry_id!
  values: {status: "'posted'", approved_by: $user.user_id}
  guards:
    - &draft
      refuse: $old.status != 'draft'
      say: :entry_id is already $old.status. A posted entry is corrected by an opposite one.
    - refuse: $old.prepared_by = $user.user_id
      say: You prepared :entry_id, so someone else must post it.
    - refuse: $old.amount > $user.approval_limit
      say: The amount of $old.amount is above your approval limit of $user.approval_limit.
    - *open_period

discard_journal_entry:
  about: Discard a draft journal entry. It stays on record and never counts.
  update: journal_entry
  permission: prepare_journals
  find: entry_id!
  values: {status: "'discarded'"}
  guards: [*draft]

list_periods:
  about: List the accounting periods, which are calendar months.
  list: period
  find: status
  order: month
  names: true

close_period:
  about: Close a month that has ended, so that nothing more can be posted into it.
  update: period
  permission: close_periods
  find: &month {month!: {about: "The period, such as 2026-02."}}
  values: {status: "'closed'", closed_by: $user.user_id}
  guards:
    - refuse: $old.status = 'closed'
      say: :month is already closed.
    - refuse: :month >= substr($now, 1, 7)
      say: :month has not ended.
    - refuse: EXISTS (SELECT 1 FROM journal_entry WHERE status = 'draft' AND substr(posting_date, 1, 7) = :month)
      say: :month has draft journal entries. Post or discard them first.
    - refuse: |
        EXISTS (SELECT 1 FROM supplier_invoice
          WHERE status IN ('entered', 'matched') AND substr(invoice_date, 1, 7) = :month)
      say: Supplier invoices dated in :month are entered or matched. Each must be posted, on hold or rejected.
    - refuse: EXISTS (SELECT 1 FROM sales_order WHERE status = 'shipped' AND substr(shipped_on, 1, 7) = :month)
      say: Orders shipped in :month have not been invoiced.
    - refuse: EXISTS (SELECT 1 FROM period WHERE month < :month AND status = 'open')
      say: An earlier period is still open. Close them in order.

reopen_period:
  about: Reopen the latest closed period.
  update: period
  permission: close_periods
  find: *month
  set: reopening_reason!
  repeatable: true
  values: {status: "'open'", closed_by: "NULL"}
  guards:
    - refuse: $old.status = 'open'
      say: :month is already open.
    - refuse: EXISTS (SELECT 1 FROM period WHERE month > :month AND status = 'closed')
      say: A later period is closed. Only the latest closed period can be reopened.
