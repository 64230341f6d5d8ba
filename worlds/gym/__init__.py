"""The gym server: every world over MCP and EnterpriseOps-Gym's routes."""
