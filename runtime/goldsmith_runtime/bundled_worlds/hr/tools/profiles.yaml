get_hr_profile_by_id:
  about: Get one HR profile by its own id, which is not the user's.
  get: hr_profile
  find: hr_profile_id!
  names: true

get_users_hr_profile:
  about: Get a user's HR profile.
  get: hr_profile
  find: user_id!
  names: true

get_hr_profile_by_personal_email:
  about: Get the HR profile that has this personal email address.
  get: hr_profile
  find: {personal_email!: {match: ignoring_case, references: hr_profile.personal_email}}
  names: true

fetch_hr_profile_by_number:
  about: Get the HR profile that has this number, such as HR-042.
  get: hr_profile
  find: number!
  names: true

fetch_hr_profiles:
  about: Search HR profiles. A profile must match every filter given.
  list: hr_profile
  find:
    - type
    - position
    - manager
    - location_type
    - nationality
    - gender
    - marital_status
    - national_tax_id
    - dob: &born {where: date(dob) = date(:dob)}
    - employment_start_date: &started {where: date(employment_start_date) = date(:employment_start_date)}
    - employment_end_date: &ended
        about: The last day of employment, or the word null for people who have none.
        type: text
        format: {glob: ["null", "[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]*"], example: "2026-03-31"}
        where: coalesce(date(employment_end_date), 'null') = coalesce(date(:employment_end_date), :employment_end_date)
  names: true
  answer: {profiles: $rows, total_count: $count}

onboard_new_hr_profile:
  about: Make the HR profile of a user who has none. It gets a number.
  create: hr_profile
  permission: hr_profiles
  set:
    - user_id!
    - personal_email!: &email
        format: {glob: "?*@?*.?*", never: ["* *", "*@*@*"], example: ada@example.com}
    - national_tax_id!: &digits
        about: The digits of the tax id. They are stored after TAX- and the organisation's id.
        format: {glob: "*", never: "*[!0-9]*", example: "417"}
    - type
    - position
    - manager
    - location_type
    - employment_start_date
    - employment_end_date
    - dob
    - nationality
    - gender
    - marital_status
  values: {national_tax_id: "'TAX-' || $new.org_id || '-' || :national_tax_id"}
  guards:
    - &is_a_manager
      refuse: (SELECT role FROM hr_profile JOIN user USING (user_id) WHERE hr_profile_id = :manager) != 'manager'
      say: Profile :manager is not a manager's. Give the hr_profile_id of a user whose role is manager.
    - &in_order
      refuse: >-
        coalesce(:employment_start_date, :employment_end_date) IS NOT NULL
        AND date($new.employment_end_date) < date($new.employment_start_date)
      say: The employment would end before it starts.
  names: true

update_hr_profile:
  about: >-
    Change an HR profile. Name it by its id, its number, its user or its personal email address. Beside one of the
    other three, personal_email is the new address.
  update: hr_profile
  permission: hr_profiles
  find: [hr_profile_id, number, user_id]
  needs: [hr_profile_id, number, user_id, personal_email]
  only: coalesce(:hr_profile_id, :number, :user_id) IS NOT NULL OR personal_email = :personal_email
  set:
    - personal_email: *email
    - type
    - position
    - manager
    - location_type
    - employment_start_date
    - employment_end_date
    - dob
    - nationality
    - gender
    - marital_status
    - national_tax_id: *digits
  values:
    national_tax_id: coalesce('TAX-' || $new.org_id || '-' || :national_tax_id, $old.national_tax_id)
  guards:
    - refuse: :manager = $old.hr_profile_id
      say: Nobody can be their own manager.
    - *is_a_manager
    - *in_order
  names: true

offboard_hr_profile:
  about: End one person's employment today. An end that has already passed is kept. Their user account stays as it is.
  update: hr_profile
  permission: hr_profiles
  find: [hr_profile_id, number, user_id, personal_email: ignoring_case]
  values:
    employment_end_date:
      iif(date($old.employment_end_date) <= date($now), $old.employment_end_date, datetime(date($now)))
  names: true

offboard_hr_profiles:
  about: End today the employment of everyone who matches the filters, except you and anyone who has an end date.
  update: hr_profile
  permission: hr_profiles
  every: true
  find:
    - hr_profile_id
    - number
    - user_id
    - personal_email: ignoring_case
    - type
    - position
    - manager
    - location_type
    - nationality
    - gender
    - marital_status
    - national_tax_id
    - dob: *born
    - employment_start_date: *started
    - employment_end_date: *ended
    - created_after: after
    - created_before: before
  only: employment_end_date IS NULL AND user_id != $user.user_id
  values: {employment_end_date: datetime(date($now))}
  names: true
  answer: {offboarded_count: $count, profiles: $rows}
