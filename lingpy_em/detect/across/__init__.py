"""Cognates across meanings. `search.py` has a map of this folder."""
