"""Bringing several sources together into one list."""
