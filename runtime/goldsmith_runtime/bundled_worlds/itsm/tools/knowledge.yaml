retrieve_knowledge_articles:
  about: Search knowledge articles, newest first. An article must match every filter given.
  list: knowledge
  find: [knowledge_id, kb_number, title: contains, body: contains, state, visibility, owner_id, created_after: after,
         created_before: until]
  order: created_on DESC
  answer: {knowledges: $rows, total_count: $count}

create_knowledge_article:
  about: Write a knowledge article for your organisation. One owner cannot have two with the same title.
  create: knowledge
  set: [title!, owner_id!, body, state, visibility]
  unique: &title [[org_id, title, owner_id]]

update_knowledge_article:
  about: Change a knowledge article, named by its id or by its number. What you leave out stays as it is.
  update: knowledge
  find: [knowledge_id, kb_number]
  set: [title, body, state, visibility, owner_id]
  unique: *title

# The articles used on an incident

find_incident_knowledge_links:
  about: Search the links between incidents and knowledge articles.
  list: incident_knowledge
  find: [incident_kb_id, incident_id, knowledge_id, used_as: {separator: ","}]

link_knowledge_to_incident:
  about: Record that an article was suggested for an incident, was applied to it, or resolved it. A pair is linked once.
  create: incident_knowledge
  set: [incident_id!, knowledge_id!, used_as]
  values: {org_id: SELECT org_id FROM incident WHERE incident_id = :incident_id}
  unique: [[org_id, incident_id, knowledge_id]]

remove_knowledge_link_to_incident:
  about: Unlink an article from an incident. Give the link's id, which then decides alone, or the incident and article.
  delete: incident_knowledge
  find: [incident_kb_id, incident_id, knowledge_id, used_as]
  needs: [incident_kb_id, [incident_id, knowledge_id]]
  decides: incident_kb_id
  answer: {message: $old.knowledge_id is no longer linked to $old.incident_id.}
