"""The first account, adding people, and passwords."""
