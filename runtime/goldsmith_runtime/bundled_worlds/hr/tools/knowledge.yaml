# Articles

retrieve_knowledge_articles:
  about: Search knowledge articles. With no filter, it lists them all.
  list: knowledge
  find:
    - knowledge_id
    - kb_number
    - title: contains
    - body: contains
    - state
    - visibility
    - owner_id
    - created_after: after
    - created_before: before
  answer: {articles: $rows, total_count: $count}

create_knowledge_article:
  about: Write a knowledge article. It gets a number.
  create: knowledge
  permission: knowledge
  set: [title!: {max: 120}, body, state, visibility, owner_id]

update_knowledge_article:
  about: Change an article, named by its id or its number.
  update: knowledge
  permission: knowledge
  find: [knowledge_id, kb_number]
  set: [state, visibility, title: {max: 120}, body, owner_id]

# Links to cases

find_hr_case_knowledge_links:
  about: Search the links that say which articles were used on which cases, and how.
  list: hr_case_knowledge
  find: &filters [hr_case_kb_id, hr_case_id, knowledge_id, used_as]
  answer: {links: $rows, total_count: $count}

link_knowledge_to_hr_case:
  about: Link an article to a case. The two can be linked once.
  create: hr_case_knowledge
  permission: hr_cases
  set: [hr_case_id!, knowledge_id!, used_as]

remove_knowledge_link_to_hr_case:
  about: Delete one link by its id, or those of a case that match the other filters.
  delete: hr_case_knowledge
  permission: hr_cases
  find: *filters
  needs: [hr_case_kb_id, hr_case_id]
  decides: hr_case_kb_id
  answer: {deleted_count: $count, message: Unlinked.}
