"""The files of ServiceNow/EnterpriseOps-Gym."""
