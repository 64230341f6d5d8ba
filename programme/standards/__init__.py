"""What a lead asks of every task in a project: guidelines, a checklist, approvals and minimum sizes."""
