# Contracts

find_contracts:
  about: Search the accounts' contracts.
  list: contract
  find:
    - contract_id
    - account_id
    - contract_type
    - status
    - start_date
    - end_date
    - contract_price
    - contract_price_range_start: {column: contract_price, match: from, about: The lowest price to include.}
    - contract_price_range_end: {column: contract_price, match: until, about: The highest price to include.}
    - created_after: after
    - created_before: before
  omit: sys_updated_on

enlist_new_contract:
  about: Record a contract with an account. It gives no support until an entitlement refers to it.
  create: contract
  set: [account_id!, contract_type!, status!, start_date!, end_date!, contract_price: {min: 0}]
  guards: &term
    - refuse: coalesce(:start_date, :end_date) IS NOT NULL AND date($new.end_date) < date($new.start_date)
      say: The contract would end on $new.end_date, before it starts on $new.start_date.

update_contract:
  about: Change a contract. Its entitlements stay as they are.
  update: contract
  find: contract_id!
  set: [status, start_date, end_date, contract_price: {min: 0}, contract_type, account_id]
  repeatable: true
  guards: *term

count_contract_by_status:
  about: Count contracts for each status.
  count: contract
  find: [account_id, contract_type]
  by: status

avg_contracts_per_account_by_status:
  about: For each status, the mean number of contracts among the accounts that have any in that status.
  count: contract
  find: contract_type
  by: status
  measure: round(1.0 * count(*) / count(DISTINCT account_id), 2)

# Entitlements

find_entitlements:
  about: Search what support accounts have a right to. One with no product covers the whole account.
  list: entitlement
  find:
    - entitlement_id
    - account_id
    - product_id
    - contract_id
    - support_level
    - coverage_hours
    - max_cases_per_month
    - active
    - created_after: after
    - created_before: before
  omit: sys_updated_on

add_new_entitlement:
  about: Give an account a right to support, for one product or, with none named, for all.
  create: entitlement
  set:
    - account_id!
    - product_id
    - contract_id
    - support_level!
    - coverage_hours
    - max_cases_per_month: &limit {min: 0, about: The most cases in a month. 0 means no limit.}
    - active!

update_entitlement:
  about: Change an entitlement, or switch it on or off.
  update: entitlement
  find: entitlement_id!
  set: [support_level, coverage_hours, max_cases_per_month: *limit, active, account_id, product_id, contract_id]
  repeatable: true

total_sum_of_max_cases_per_support_level:
  about: Add up the monthly case limits of the entitlements at each support level.
  count: entitlement
  find: support_level
  by: support_level
  measure: coalesce(sum(max_cases_per_month), 0)
