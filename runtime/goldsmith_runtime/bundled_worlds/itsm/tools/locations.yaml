get_location_by_id:
  about: Get one location by id.
  get: location
  find: location_id!

find_location_by_given_name:
  about: Get the location with exactly this name.
  get: location
  find: {name!: {references: location.name, tidy: trim}}

find_locations:
  about: Search locations. A location must match every filter given.
  list: location
  find:
    - name: contains
    - city: contains
    - country: contains
    - active
    - created_after: from
    - created_before: {match: until, where: datetime(created_on) <= datetime(:created_before)}
  answer: {locations: $rows, total_count: $count}

add_location:
  about: Add an office or other site to your organisation, under a name that is not in use.
  create: location
  set: [name!, city!, country!, active, plot_no, street, state]
  unique: [name]

update_location:
  about: Change a location's name or address, or switch it on or off.
  update: location
  find: location_id!
  set: [name: {tidy: trim}, active, plot_no, street, city: {tidy: trim}, state, country: {tidy: trim}]
  unique: [name]
