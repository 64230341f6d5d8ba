"""What every app builds on: users, projects and roles, the audit log, blobs, jobs and uploaded files."""
