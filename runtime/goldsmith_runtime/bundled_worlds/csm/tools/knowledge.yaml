# Articles

retrieve_knowledge:
  about: Search knowledge articles. An article's score is how many words of search_text it has, highest first.
  list: knowledge
  find:
    - search_text:
        about: Words to look for in titles and bodies. An article needs only one of them.
        separator: " "
        where: EXISTS (SELECT 1 FROM json_each(:search_text) WHERE instr(lower(concat(title, ' ', body)), lower(value)))
    - knowledge_id
    - kb_number
    - title: contains
    - state
    - visibility
    - product_id
    - owner_id
    - created_after: after
    - created_before: before
  inputs: {limit: {type: integer, min: 1, about: The most articles to give.}}
  also:
    score: SELECT sum(1) FROM json_each(:search_text) WHERE instr(lower(concat(title, ' ', body)), lower(value))
  order: score DESC
  limit: :limit
  omit: sys_updated_on

create_knowledge:
  about: Write a knowledge article. It gets a number.
  create: knowledge
  set: [title!, body!, state!, visibility!, owner_id!, product_id]

update_knowledge:
  about: Publish, retire, retitle or refile an article. Its body cannot be changed.
  update: knowledge
  find: knowledge_id!
  set: [state, visibility, title, product_id, owner_id, kb_number]
  unique: [kb_number]
  repeatable: true

# Links to cases

find_case_knowledge_linkages:
  about: Search the links that say which articles were used on which cases, and how.
  list: case_knowledge
  find: &filters [case_kb_id, case_id, knowledge_id, used_as]

link_case_knowledge:
  about: Link an article to a case. The two can be linked once.
  create: case_knowledge
  set: [case_id!, knowledge_id!, used_as!]
  unique: &pair [[case_id, knowledge_id]]

updated_linked_case_knowledge:
  about: Change how a linked article was used, or what the link joins.
  update: case_knowledge
  find: case_kb_id!
  set: [used_as, case_id, knowledge_id]
  unique: *pair
  repeatable: true

delete_case_knowledge_linkages:
  about: Delete every link between a case and an article that matches the filters.
  delete: case_knowledge
  find: *filters
  answer: {deleted: $count}
