"""Accounts: signing in, passwords, invitations and API tokens."""
