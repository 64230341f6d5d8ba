# Surveys

list_surveys:
  about: Search surveys, which have up to five questions and no name.
  list: survey
  find:
    - survey_id
    - question_1: contains
    - question_2: contains
    - question_3: contains
    - question_4: contains
    - question_5: contains
  answer: {surveys: $rows, total_count: $count}

create_survey:
  about: Write a survey of one to five questions.
  create: survey
  permission: surveys
  set: &questions [question_1, question_2, question_3, question_4, question_5]
  needs: *questions

update_survey:
  about: Change a survey's questions. Those that you leave out stay as they are.
  update: survey
  permission: surveys
  find: survey_id!
  set: *questions

# Responses

list_survey_instances:
  about: Search the surveys that have been sent to people, with any answers.
  list: survey_instance
  find:
    - survey_instance_id
    - survey_id
    - case_task_id
    - assigned_to
    - answer_1: contains
    - answer_2: contains
    - answer_3: contains
    - answer_4: contains
    - answer_5: contains
  answer: {survey_instances: $rows, total_count: $count}

create_survey_instance:
  about: Send a survey to a user, for a task if you name one. The answers can follow later.
  create: survey_instance
  permission: survey_instances
  set: [survey_id!, assigned_to, case_task_id, answer_1, answer_2, answer_3, answer_4, answer_5]

update_survey_instance:
  about: Record the answers to a survey that was sent, or change its survey, user or task.
  update: survey_instance
  permission: survey_instances
  find: survey_instance_id!
  set: [answer_1, answer_2, answer_3, answer_4, answer_5, survey_id, assigned_to, case_task_id]
