# Criteria

list_hr_criteria:
  about: Search HR criteria, which name the people who may see a service's cases or who approve them.
  list: hr_criteria
  find:
    - hr_criteria_id
    - name: contains
    - type
    - active
    - user_group
    - users: &user_ids {type: integer, separator: ",", references: user.user_id}
    - created_after: after
    - created_before: before
  needs: any
  names: true
  answer: {hr_criteria: $rows, total_count: $count}

register_hr_criteria:
  about: Add a visibility or approval criterion, under a name that is not in use.
  create: hr_criteria
  permission: hr_criteria
  set: [name!, type!, user_group, users: *user_ids, active]
  names: true

update_hr_criteria:
  about: Change a criterion. A list of users replaces the present one.
  update: hr_criteria
  permission: hr_criteria
  find: hr_criteria_id!
  set: [name, type, user_group, users: *user_ids, active]
  names: true

# Skills

list_skills:
  about: Search the skills that people can have and cases can need.
  list: skill
  find: [skill_id, name: contains, active, created_after: after, created_before: before]
  needs: any
  answer: {skills: $rows, total_count: $count}

add_new_skill:
  about: Add a skill, under a name that is not in use.
  create: skill
  permission: skills
  set: [name!, active]

update_skill:
  about: Rename a skill, or switch it on or off.
  update: skill
  permission: skills
  find: skill_id!
  set: [name, active]

list_user_skills:
  about: Search who has which skill.
  list: user_skill
  find: [user_skill_id, skill, user, created_after: after, created_before: before]
  needs: any
  names: true
  answer: {user_skills: $rows, total_count: $count}

add_new_skill_to_user:
  about: Record that a user has a skill.
  create: user_skill
  permission: skills
  set: [skill!, user!]
  names: true

remove_user_skills:
  about: Take one skill away from one user. Gives the record that was removed.
  delete: user_skill
  permission: skills
  find: user_skill_id!
  names: true
  answer: $row

# Assignment rules

list_assignment_rules:
  about: Search the rules that say which group, and which people, should get a case. No tool applies them for you.
  list: assignment_rules
  find:
    - assignment_rule_id
    - name: contains
    - based_on_skills: {type: integer, separator: ",", references: skill.skill_id}
    - based_on_country
    - based_on_priority
    - active
    - user_group
    - users: *user_ids
  inputs: {limit: {type: integer, min: 1, max: 100, about: The most rules to give. By default 50.}}
  needs: any
  limit: coalesce(:limit, 50)
  names: true
  answer: {assignment_rules: $rows, total_count: $total}

add_new_assignment_rule:
  about: Add an assignment rule, under a name that is not in use. It is inactive unless you say otherwise.
  create: assignment_rules
  permission: assignment_rules
  set:
    - name!: {max: 120}
    - based_on_skills: &skills {type: integer, many: true, references: skill.skill_id}
    - based_on_country
    - based_on_priority
    - user_group
    - users: &users {type: integer, many: true, references: user.user_id}
    - active
  names: true

update_assignment_rules:
  about: Change one assignment rule. A list of skills or users replaces the present one.
  update: assignment_rules
  permission: assignment_rules
  find: assignment_rule_id!
  set:
    [name: {max: 120}, based_on_skills: *skills, based_on_country, based_on_priority, user_group, users: *users, active]
  names: true

# Escalation rules

list_escalation_rules:
  about: Search the rules that say which group a group's cases are escalated to.
  list: escalation_rule
  find: [escalation_rule_id, escalate_from, escalate_to]
  needs: any
  names: true
  answer: {escalation_rules: $rows, total_count: $count}

add_new_escalation_rule:
  about: Say that one group's cases are escalated to another.
  create: escalation_rule
  permission: escalation_rules
  set: [escalate_from!, escalate_to!]
  unique: [[escalate_from, escalate_to]]
  guards:
    - refuse: :escalate_from = :escalate_to
      say: A group cannot escalate to itself.
  names: true

remove_escalation_rule:
  about: Delete an escalation rule. Gives the rule that was removed.
  delete: escalation_rule
  permission: escalation_rules
  find: escalation_rule_id!
  names: true
  answer: $row
