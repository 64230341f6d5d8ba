"""Users, projects, the audit log, blobs and jobs."""
