"""Outputs that come back: what we wrote in them, and what the linguist has changed."""
