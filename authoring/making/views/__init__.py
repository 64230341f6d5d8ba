"""The Worlds pages."""
