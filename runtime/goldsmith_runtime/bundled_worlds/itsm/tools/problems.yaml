find_problem_by_number:
  about: Get a problem by its number. Where organisations share a number, your own comes first.
  get: problem
  find: number!

list_problems:
  about: Search problems. A problem must match every filter given.
  list: problem
  find: [problem_id, number, problem_statement: contains, short_description: contains, status, category, impact,
         urgency, priority, opened_by, assigned_to, assignment_group, service, service_offering, configuration_item,
         original_task, worknotes: contains, workaround: contains, fix_notes: contains,
         created_after: after, created_before: until]
  answer: &problems {problems: $rows, total_count: $count}

get_problems_assigned_to:
  about: List the problems assigned to a user, to a group, or to both at once. With neither, list them all.
  list: problem
  find: [assigned_to, assignment_group]
  answer: *problems

create_problem:
  about: Open a problem, in your own name, to track the cause behind one or more incidents.
  create: problem
  set: [problem_statement!, status!, impact!, urgency!, priority!, short_description, category, original_task,
        assigned_to, assignment_group, service, service_offering, configuration_item, worknotes, workaround, fix_notes]
  values: {opened_by: $user.user_id}

update_problem:
  about: Change a problem, named by its id or by its number. What you leave out stays as it is.
  update: problem
  find: [problem_id, number]
  set: [status, impact, urgency, priority, category, assigned_to, assignment_group, worknotes, workaround, fix_notes,
        problem_statement, short_description, opened_by, original_task, service, service_offering, configuration_item]
  repeatable: [status, impact, urgency, priority, category]
